#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/host.hpp>
#include <vector>

#include "pieces.hpp"
#include "trie.hpp"

namespace tagline::gazetteer {

// Turns entries into a trie, one list after another.
class Compiler {
 public:
  Compiler(Host host, PieceSplitter splitter) : host_(host), splitter_(std::move(splitter)) {}

  void add(std::string_view entry);
  // Returns the number of distinct entries in the list that it ends.
  std::uint64_t end_list();
  void write(BlobWriter& blob) { trie_.write(blob); }

 private:
  void add_waiting();

  Host host_;
  PieceSplitter splitter_;
  TrieWriter trie_;
  std::uint32_t list_ = 0;
  std::vector<std::string> waiting_;  // for the tokenizer, which takes many at a time
  std::vector<Node> entries_;         // of this list
};

}  // namespace tagline::gazetteer
