#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <tagline/learn/weights/weight_table.hpp>

namespace tagline::learn {
namespace {

using Bytes = std::vector<char, detail::RowAllocator<char>>;
using Rows = std::map<std::uint64_t, std::vector<float>>;

// Some are nearly empty and some full, and their sizes span many powers of two.
Rows random_rows(std::size_t count, std::size_t width) {
  std::mt19937_64 random(width);
  Rows rows;
  while (rows.size() < count) {
    std::vector<float>& row = rows[random()] = std::vector<float>(width);
    std::normal_distribution<float> weight(0,
                                           std::ldexp(1.0F, static_cast<int>(random() % 20) - 10));
    for (auto left = 1 + (random() % 2 == 0 ? random() % 3 : random() % width); left > 0; --left)
      row[random() % width] = weight(random);
  }
  return rows;
}

Bytes quantised(const Rows& rows, float least_step) {
  Bytes bytes;
  tagline_training training{};
  training.context = &bytes;
  training.save = [](void* out, const void* data, std::size_t size) {
    std::copy_n(static_cast<const char*>(data), size,
                std::back_inserter(*static_cast<Bytes*>(out)));
    return tagline_status{TAGLINE_OK};
  };
  WeightTable::Builder builder(true);
  for (const auto& [key, row] : rows) builder.add(key, row, least_step);
  BlobWriter blob(training);
  builder.save(blob);
  return bytes;
}

WeightTable opened(const Bytes& bytes, std::size_t width) {
  BlobReader blob({bytes.data(), bytes.size(), 1});
  return {blob, width};
}

std::vector<float> row_of(const WeightTable& table, std::uint64_t key) {
  std::vector<float> row(table.width());
  if (table.find(key) != WeightTable::no_row) table.add(table.find(key), 1, row.data());
  return row;
}

class QuantisedTable : public ::testing::TestWithParam<std::size_t> {};

TEST_P(QuantisedTable, KeepsEachWeightWithinHalfAStep) {
  constexpr float least_step = 1.0F / 64;
  const Rows rows = random_rows(500, GetParam());
  const WeightTable table = opened(quantised(rows, least_step), GetParam());
  for (const auto& [key, row] : rows) {
    const float most = std::abs(std::ranges::max(row, {}, [](float x) { return std::abs(x); }));
    const std::vector<float> kept = row_of(table, key);
    for (std::size_t y = 0; y < row.size(); ++y)
      ASSERT_NEAR(kept[y], row[y], std::max(least_step / 2, most / 127));
    EXPECT_EQ(table.find(~key), WeightTable::no_row);
  }
}

TEST_P(QuantisedTable, ListsKeysThatFindTheSameRowsAgain) {
  const Rows rows = random_rows(100, GetParam());
  const WeightTable table = opened(quantised(rows, 0), GetParam());
  Rows listed;
  table.for_each(
      [&](std::uint64_t key, WeightTable::Row /*row*/) { listed[key] = row_of(table, key); });
  ASSERT_EQ(listed.size(), rows.size());
  const WeightTable again = opened(quantised(listed, 0), GetParam());
  for (const auto& [key, row] : rows) EXPECT_EQ(row_of(again, key), listed.at(table.kept_key(key)));
}

TEST_P(QuantisedTable, IsRefusedOrSafeWithAnyBitChanged) {
  const Bytes whole = quantised(random_rows(4, GetParam()), 0.25F);
  int refused = 0;
  for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    Bytes bytes = whole;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
    try {
      const WeightTable table = opened(bytes, GetParam());
      table.for_each([&](std::uint64_t key, WeightTable::Row row) {
        EXPECT_EQ(table.find(key), row);
        row_of(table, key);
      });
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Widths, QuantisedTable, ::testing::Values(8, 24, 56, 64, 1000));

TEST(QuantisedKeys, OfTwoThatBeginAlikeTheFirstIsKept) {
  WeightTable::Builder builder(true);
  const std::vector<float> row(8, 1);
  EXPECT_TRUE(builder.add(0xABCDEF0123000001, row));
  EXPECT_FALSE(builder.add(0xABCDEF0123000002, row));
  EXPECT_TRUE(builder.add(0xABCDEF0124000001, row));
}

}  // namespace
}  // namespace tagline::learn
