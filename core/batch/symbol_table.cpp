#include "core/batch/symbol_table.hpp"

#include <algorithm>
#include <limits>

#include "core/base/failure.hpp"
#include "core/base/hash.hpp"

namespace tagline::core {

Symbol SymbolTable::intern(std::string_view text) { return intern(text, hash_of(text)); }

Symbol SymbolTable::intern(std::string_view text, std::uint64_t hash) {
  if (hashes_.size() * 4 >= slots_.size()) grow();
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    if (hashes_[slots_[slot] - 1] == hash) return slots_[slot] - 1;
  }
  if (bytes_.size() + text.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw Failure("one layer holds more than 4 GB of distinct strings; use less data at once");
  }
  bytes_.append(text);
  offsets_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  hashes_.push_back(hash);
  slots_[slot] = size();
  return size() - 1;
}

void SymbolTable::assign(const tagline_dictionary& strings) {
  if (strings.count == 0) return;
  offsets_.assign(strings.offsets, strings.offsets + strings.count + 1);
  bytes_.assign(std::string_view(strings.bytes, offsets_.back()));
  const Dictionary dictionary(strings);
  hashes_.resize(strings.count);
  for (const Symbol symbol : dictionary.symbols()) hashes_[symbol] = hash_of(dictionary[symbol]);
}

void SymbolTable::grow() {
  slots_.assign(std::max<std::size_t>(256, slots_.size() * 4), 0);
  hashes_.reserve(slots_.size() / 4);
  offsets_.reserve(slots_.size() / 4 + 1);
  bytes_.reserve(slots_.size());
  const std::size_t mask = slots_.size() - 1;
  for (Symbol symbol = 0; symbol < size(); ++symbol) {
    std::size_t slot = hashes_[symbol] & mask;
    while (slots_[slot] != 0) slot = (slot + 1) & mask;
    slots_[slot] = symbol + 1;
  }
}

}  // namespace tagline::core
