#pragma once

#include <optional>
#include <string>
#include <tagline/host.hpp>
#include <unordered_map>

#include "bigrams.hpp"

namespace tagline::word_clusters {

// Text with its words numbered from the commonest. One number stands for the gap between sequences
// and one for all rare words; their spelling is empty.
struct NumberedText {
  std::vector<Word> tokens;
  std::vector<std::string> spellings;
  std::vector<Count> counts;
};

// Gathers the text to learn from, at four bytes a token.
class RunningText {
 public:
  // With a language, words are case-folded by its rules.
  explicit RunningText(std::optional<std::string> folding) : folding_(std::move(folding)) {}

  void add(Layer words);
  // Each line is a sequence.
  void add_file(const Path& path, const Host& host);

  NumberedText numbered(Count min_count) &&;

 private:
  static constexpr Word gap = 0;
  static constexpr Word rare = 1;

  Word number_of(std::string_view word);

  std::optional<std::string> folding_;
  std::unordered_map<std::uint64_t, Word> numbers_;  // by hash
  std::vector<std::string> spellings_{"", ""};
  std::vector<Word> tokens_{gap};
};

}  // namespace tagline::word_clusters
