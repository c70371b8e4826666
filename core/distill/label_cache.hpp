// A file of what teachers have said, which outlives an interruption. It holds no text.
//
// After its first line, each line is a key in hexadecimal, then a label for each token, with a tab
// after each of these. Lines are only added, and one that was cut short is passed over.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/batch/layers.hpp"

namespace tagline::core::distill {

class LabelCache {
 public:
  // Fails if the file cannot be written, or is of another kind.
  explicit LabelCache(std::string path);

  // Null if the key has no such number of labels.
  const Symbol* find(std::uint64_t key, std::size_t count) const;
  const SymbolTable& names() const { return names_; }

  void add(std::uint64_t key, Layer labels, Indices tokens);
  // Makes what was added safe from the end of the process.
  void flush();

 private:
  void read();

  std::string path_;
  std::ofstream file_;
  std::string unwritten_;
  SymbolTable names_;
  std::vector<Symbol> labels_;
  std::unordered_map<std::uint64_t, std::pair<std::size_t, std::size_t>> places_;  // start, count
};

}  // namespace tagline::core::distill
