#include "core/formats/write/sentence_ids.hpp"

#include <fmt/core.h>

#include "core/base/hash.hpp"

namespace tagline::core {

void SentenceIds::begin_file(bool is_last) {
  is_last_ = is_last;
  earlier_.hashes.merge(current_.hashes);
  earlier_.has_made = earlier_.has_made || current_.has_made;
  current_ = {};
  if (++file_ == 1) return;
  while (earlier_.hashes.contains(hash_of(fmt::format("f{}-", file_)))) ++file_;
  prefix_ = fmt::format("f{}-", file_);
}

std::string SentenceIds::given(std::string_view id) {
  const bool may_clash =
      earlier_.has_made || earlier_.hashes.contains(hash_of(id)) || id.starts_with(prefix_);
  std::string unique = (may_clash ? prefix_ : "") + std::string(id);
  if (is_last_) return unique;
  const std::scoped_lock lock(mutex_);
  current_.hashes.insert(hash_of(unique));
  if (id.starts_with('f')) current_.hashes.insert(hash_of(id.substr(0, id.find('-') + 1)));
  return unique;
}

std::string SentenceIds::made(std::string_view id) {
  if (!is_last_) {
    const std::scoped_lock lock(mutex_);
    current_.has_made = true;
  }
  return prefix_ + std::string(id);
}

}  // namespace tagline::core
