#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::core {

// A layer's dictionary, with the hash of each string. Two strings with one 64-bit hash are one
// symbol, as they are one feature to every model.
class SymbolTable {
 public:
  // The symbol of `text`, which is entered if it is new.
  Symbol intern(std::string_view text);
  Symbol intern(std::string_view text, std::uint64_t hash);
  // Copies a whole dictionary, repeats and all. Use this or `intern` on a table, not both.
  void assign(const tagline_dictionary& strings);

  std::uint32_t size() const { return static_cast<std::uint32_t>(hashes_.size()); }
  std::string_view operator[](Symbol symbol) const { return Dictionary(raw())[symbol]; }
  tagline_dictionary raw() const {
    return {size(), offsets_.data(), bytes_.data(), hashes_.data()};
  }

 private:
  void grow();

  std::string bytes_;
  std::vector<std::uint32_t> offsets_{0};
  std::vector<std::uint64_t> hashes_;
  std::vector<Symbol> slots_;  // open addressing: a symbol plus 1, or 0 where empty
};

}  // namespace tagline::core
