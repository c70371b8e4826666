#include "weights/cqdb.hpp"

#include <algorithm>
#include <array>

#include "weights/crfsuite_bytes.hpp"

namespace tagline::learn::crfsuite {
namespace {

// The header: "CQDB", size, flags, a mark of byte order, and the count and offset of the index from
// numbers to records. Then an offset and a size for each hash table. A record is a number, a size,
// and a name that ends in NUL.
constexpr std::size_t byte_order_at = 12;
constexpr std::size_t index_size_at = 16;
constexpr std::size_t index_at = 20;
constexpr std::size_t tables_at = 24;
constexpr std::size_t table_count = 256;
constexpr std::uint32_t byte_order = 0x62445371;

// Jenkins's lookup3 with the seed 0, by which CRFsuite finds a name. `key` is not empty.
std::uint32_t lookup3(std::string_view key) {
  std::array<std::uint32_t, 3> state{};
  state.fill(0xDEADBEEF + static_cast<std::uint32_t>(key.size()));
  for (std::array<std::uint32_t, 3> block{};; key.remove_prefix(sizeof block)) {
    block = {};
    std::memcpy(block.data(), key.data(), std::min(key.size(), sizeof block));
    std::ranges::transform(state, block, state.begin(), std::plus());
    if (key.size() <= sizeof block) break;
    for (std::size_t i = 0; const int turn : {4, 6, 8, 16, 19, 4}) {
      std::uint32_t& last = state[(i + 2) % 3];
      state[i % 3] = (state[i % 3] - last) ^ std::rotl(last, turn);
      last += state[++i % 3];
    }
  }
  for (std::size_t i = 2; const int turn : {14, 11, 25, 16, 4, 14, 24}) {
    const std::uint32_t last = state[(i + 2) % 3];
    state[i % 3] = (state[i % 3] ^ last) - std::rotl(last, turn);
    ++i;
  }
  return state[2];
}

}  // namespace

std::vector<std::string_view> read_cqdb(std::string_view chunk, std::size_t count) {
  require(number_at(chunk, byte_order_at) == byte_order, "a table of names has no byte order");
  require(number_at(chunk, index_size_at) >= count, "it has fewer names than its header says");
  const std::string_view index = part(chunk, number_at(chunk, index_at), 4 * count);
  std::vector<std::string_view> names(count);
  std::size_t total = 0;  // bounded, or a small file could hold one long name many times
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t record = number_at(index, 4 * i);
    const std::string_view name = part(chunk, record + 8, number_at(chunk, record + 4));
    total += name.size();
    require(number_at(chunk, record) == i && total <= chunk.size(), "its names are out of place");
    require(!name.empty() && name.find('\0') == name.size() - 1, "a name has the wrong length");
    names[i] = name.substr(0, name.size() - 1);
  }
  std::vector<std::string_view> sorted = names;
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end(), "a name occurs twice");
  return names;
}

std::string write_cqdb(std::span<const std::string_view> names) {
  struct Slot {
    std::uint32_t hash = 0;
    std::size_t record = 0;
  };
  std::string bytes = "CQDB";
  bytes.resize(tables_at + 8 * table_count);
  std::string index;
  std::array<std::vector<Slot>, table_count> entries;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t record = bytes.size();
    add_word(index, record);
    add_word(bytes, i);
    add_word(bytes, names[i].size() + 1);
    bytes.append(names[i]) += '\0';
    const std::uint32_t hash = lookup3(std::string_view(bytes).substr(record + 8));
    entries[hash % table_count].push_back({hash, record});
  }
  for (std::size_t table = 0; table < table_count; ++table) {
    // Exactly half full: CRFsuite counts the names by the slots.
    std::vector<Slot> slots(2 * entries[table].size());
    for (const Slot& entry : entries[table]) {
      std::size_t at = entry.hash / table_count;
      while (slots[at % slots.size()].record != 0) ++at;
      slots[at % slots.size()] = entry;
    }
    set_word(bytes, tables_at + 8 * table, slots.empty() ? 0 : bytes.size());
    set_word(bytes, tables_at + 8 * table + 4, slots.size());
    for (const Slot& slot : slots) {
      add_word(bytes, slot.hash);
      add_word(bytes, slot.record);
    }
  }
  set_word(bytes, byte_order_at, byte_order);
  set_word(bytes, index_size_at, names.size());
  set_word(bytes, index_at, names.empty() ? 0 : bytes.size());
  bytes += index;
  set_word(bytes, 4, bytes.size());
  return bytes;
}

}  // namespace tagline::learn::crfsuite
