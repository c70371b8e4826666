#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>
#include <tagline/text/word_index.hpp>

namespace tagline::text {

void WordIndex::Builder::add(std::string_view word, std::uint32_t number) {
  std::string composed;
  std::string folded;
  compose(word, composed);
  fold_case(composed, language_, folded);
  written_.push_back({hash(composed), number, 1});
  if (folded != composed) fallbacks_.push_back({hash(folded), number, 1});
  std::string buffer;
  const std::string_view normal = normal_form(folded, buffer);
  if (normal != folded) fallbacks_.push_back({hash(normal), number, 1});
}

std::vector<WordIndex::Slot> WordIndex::Builder::slots() const {
  std::vector<Slot> entries = written_;
  entries.insert(entries.end(), fallbacks_.begin(), fallbacks_.end());
  return HashTable<Slot>::build(entries, entries.size() * 4 / 3 + 1);
}

std::optional<std::uint32_t> WordIndex::find(std::string_view word, std::string& buffer) const {
  const Slot* slot = table_.find(hash(word));
  if (slot == nullptr) {
    fold_case(word, language_, buffer);
    if (buffer != word) slot = table_.find(hash(buffer));
  }
  return slot != nullptr ? std::optional(slot->number) : std::nullopt;
}

}  // namespace tagline::text
