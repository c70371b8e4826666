#include "compiler.hpp"

namespace tagline::gazetteer {

void Compiler::add(std::string_view entry) {
  constexpr std::size_t entries_at_a_time = 8192;
  waiting_.emplace_back(entry);
  if (waiting_.size() == entries_at_a_time) add_waiting();
}

std::uint64_t Compiler::end_list() {
  add_waiting();
  std::ranges::sort(entries_);
  const std::uint64_t distinct = std::ranges::unique(entries_).begin() - entries_.begin();
  entries_.clear();
  ++list_;
  return distinct;
}

// An entry goes in as the tokenizer gives it, and as written if that has other pieces: "Don't" must
// match both `Do n't` from raw text and `Don't` from a corpus that keeps it whole.
void Compiler::add_waiting() {
  if (waiting_.empty()) return;
  const std::vector<std::string_view> texts(waiting_.begin(), waiting_.end());
  const Layer words = host_.tokenize(texts);
  std::vector<std::uint64_t> tokenized;
  std::vector<std::uint64_t> written;
  for (const auto entry : words.view().sequences()) {
    tokenized.clear();
    for (const auto unit : words.view().sequence(entry))
      splitter_.split(words.text(unit), tokenized);
    written.clear();
    splitter_.split(texts[entry], written);
    trie_.add(written, list_);
    if (tokenized != written) trie_.add(tokenized, list_);
    entries_.push_back(descend(root, written));
  }
  waiting_.clear();
}

}  // namespace tagline::gazetteer
