#include <gtest/gtest.h>

#include <map>
#include <random>
#include <tagline/hash_table.hpp>

namespace {

struct Slot {
  std::uint64_t key = 0;
  std::uint64_t value = 0;
};
using Table = tagline::HashTable<Slot>;

TEST(HashTable, FindsTheFirstEntryOfEachKeyAsAMapDoes) {
  std::mt19937 random(1);
  std::vector<Slot> entries;
  std::map<std::uint64_t, std::uint64_t> expected;
  for (std::uint64_t i = 0; i < 300; ++i) {
    entries.push_back({1 + random() % 1000, i});
    expected.emplace(entries.back().key, i);
  }
  const std::vector<Slot> slots = Table::build(entries, entries.size() + 1);
  for (std::uint64_t key = 0; key < 1100; ++key) {
    const Slot* found = Table(slots).find(key);
    ASSERT_EQ(found != nullptr, expected.contains(key)) << key;
    EXPECT_TRUE(found == nullptr || found->value == expected[key]) << key;
  }
}

TEST(HashTable, EndsASearchOfDamagedSlots) {
  EXPECT_EQ(Table().find(7), nullptr);
  EXPECT_EQ(Table(std::vector<Slot>(5, {1, 1})).find(7), nullptr);
}

}  // namespace
