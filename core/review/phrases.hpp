// How often each phrase of some gold has each label.
#pragma once

#include <tagline/labels/tags.hpp>
#include <unordered_map>

#include "core/review/errors.hpp"

namespace tagline::core {

// A phrase that has different labels in different places.
struct Inconsistency {
  struct Use {
    std::string label;  // "O" where it lies outside every span
    std::uint32_t count = 0;
    std::vector<FilePlace> places;  // the first few
  };

  std::string layer;
  std::string text;
  std::vector<Use> uses;  // the commonest first
};

class PhraseCounts {
 public:
  // The phrases of spans are those that are a span somewhere. Since a word's own label rightly
  // varies, its phrase is the word with a neighbour on each side (Dickinson and Meurers 2003).
  explicit PhraseCounts(const Score& score);

  // How often these words are a span of this type, or for "O" lie outside every span.
  std::uint32_t count(Range tokens, std::string_view label) const;
  // First those whose rarest label is most outnumbered.
  std::vector<Inconsistency> inconsistencies() const;

 private:
  struct Use {
    std::string label;
    std::uint32_t count = 0;
    std::vector<std::uint32_t> starts;
  };
  struct Phrase {
    Range tokens;
    std::vector<Use> uses;
  };

  void count_labels();
  void count_spans(Layer gold);
  bool is_known(std::uint32_t token) const { return column_.text(token) != labels::unknown_label; }
  std::uint64_t hash_of(Range tokens) const;
  void add(std::uint64_t hash, Range tokens, std::string_view label);

  const Dataset& dataset_;
  std::string layer_;
  Layer words_;
  Layer column_;
  bool as_spans_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::vector<Phrase> phrases_;
};

}  // namespace tagline::core
