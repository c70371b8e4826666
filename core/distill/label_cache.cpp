#include "core/distill/label_cache.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <utility>

#include "core/base/failure.hpp"
#include "core/base/output_file.hpp"
#include "core/formats/write/token_column.hpp"

namespace tagline::core::distill {
namespace {

constexpr std::string_view first_line = "# labels that teachers gave to tagline distill, version 1";

}  // namespace

LabelCache::LabelCache(std::string path) : path_(std::move(path)) {
  OutputFile::check(path_);
  refuse_to_destroy(path_, "a cache of a teacher's labels",
                    [](std::string_view bytes) { return bytes.starts_with(first_line); });
  read();
}

void LabelCache::read() {
  std::ifstream file(path_, std::ios::binary);
  std::string line;
  if (!std::getline(file, line)) unwritten_ = first_line;
  while (std::getline(file, line)) {
    std::uint64_t key = 0;
    const char* end = std::from_chars(line.data(), line.data() + line.size(), key, 16).ptr;
    if (*end != '\t') continue;
    const std::size_t start = labels_.size();
    std::string_view rest = std::string_view(line).substr(end - line.data() + 1);
    for (std::size_t tab = 0; (tab = rest.find('\t')) != rest.npos; rest.remove_prefix(tab + 1)) {
      labels_.push_back(names_.intern(rest.substr(0, tab)));
    }
    places_[key] = {start, labels_.size() - start};
  }
}

const Symbol* LabelCache::find(std::uint64_t key, std::size_t count) const {
  const auto place = places_.find(key);
  if (place == places_.end() || place->second.second != count) return nullptr;
  return labels_.data() + place->second.first;
}

void LabelCache::add(std::uint64_t key, Layer labels, Indices tokens) {
  places_[key] = {labels_.size(), tokens.size()};
  unwritten_ += fmt::format("\n{:x}\t", key);
  for (const auto token : tokens) {
    const std::size_t start = unwritten_.size();
    escape_cell(labels.text(token), unwritten_);
    labels_.push_back(names_.intern(std::string_view(unwritten_).substr(start)));
    unwritten_ += '\t';
  }
}

void LabelCache::flush() {
  if (!file_.is_open()) file_.open(path_, std::ios::binary | std::ios::app);
  if (!(file_ << std::exchange(unwritten_, {}) << std::flush)) {
    throw Failure("{}: cannot be written: {}", path_, std::strerror(errno));
  }
}

}  // namespace tagline::core::distill
