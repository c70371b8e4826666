#include "ngram_model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>
#include <tagline/blob.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <utility>

namespace tagline::reranker {
namespace {

// An n-gram's key is mix(its context's key, its last token).
constexpr std::uint64_t empty_key = 0x9B05688C2B3E6C1F;
constexpr std::uint64_t start_token = 0x1F83D9ABFB41BD6B;
constexpr std::uint64_t end_token = 0x5BE0CD19137E2179;

// The longest n-grams count their uses; any other counts the distinct tokens before it.
class Counts {
 public:
  struct Gram {
    std::uint64_t key;
    std::uint32_t context;
    std::uint32_t length;
    std::uint32_t count = 0;
  };

  Counts(std::span<const Tokens> sequences, std::size_t order) {
    const std::uint32_t start = extend(0, start_token);
    std::vector<std::uint32_t> ending_here;  // by length
    for (const Tokens& tokens : sequences) {
      ending_here = {0, start};
      for (std::size_t t = 0; t <= tokens.size(); ++t) {
        ending_here.resize(std::min(ending_here.size(), order));
        for (auto& gram : ending_here)
          gram = extend(gram, t < tokens.size() ? tokens[t] : end_token);
        for (const auto gram : std::views::reverse(ending_here)) {
          if (++grams[gram].count > 1) break;
        }
        ending_here.insert(ending_here.begin(), 0);
      }
    }
  }

  std::vector<Gram> grams{{empty_key, 0, 0}};

 private:
  std::uint32_t extend(std::uint32_t context, std::uint64_t token) {
    const std::uint64_t key = mix(grams[context].key, token);
    return 1 + numbers_.number(key,
                               [&] { grams.push_back({key, context, grams[context].length + 1}); });
  }

  learn::KeyTable numbers_;
};

// Chen and Goodman's D(c) = c - (c + 1) * Y * n[c+1] / n[c], with Y = n[1] / (n[1] + 2 n[2]), where
// n[c] n-grams have the count c. Adding 1 to each, and the bounds, are for small corpora.
double discount(std::uint32_t count, const std::array<double, 5>& n) {
  const std::uint32_t c = std::min(count, 3U);
  const double y = (n[1] + 1) / (n[1] + 2 * n[2] + 3);
  return std::clamp(c - (c + 1) * y * (n[c + 1] + 1) / (n[c] + 1), 0.1 * c, 0.95 * c);
}

}  // namespace

std::vector<NgramModel::Gram> NgramModel::estimate(std::span<const Tokens> sequences,
                                                   std::size_t order) {
  const std::vector<Counts::Gram> grams = Counts(sequences, order).grams;
  std::vector<std::array<double, 5>> counts_of_counts(order + 1);
  std::vector<double> totals(grams.size());
  double vocabulary = 1;
  for (const auto& gram : grams) {
    if (gram.count < 5) ++counts_of_counts[gram.length][gram.count];
    totals[gram.context] += gram.count;
    if (gram.length == 1 && gram.count > 0) ++vocabulary;
  }

  std::vector<Gram> estimates(grams.size());
  for (std::size_t i = 0; i < grams.size(); ++i) {
    const auto [key, context, length, count] = grams[i];
    estimates[i].key = key;
    if (count == 0) continue;
    const double taken = discount(count, counts_of_counts[length]);
    estimates[i].share = static_cast<float>((count - taken) / totals[context]);
    estimates[context].rest += static_cast<float>(taken / totals[context]);
  }
  estimates[0].share = static_cast<float>(1 / vocabulary);

  return HashTable<Gram>::build(estimates, std::bit_ceil(estimates.size() * 4 / 3 + 1));
}

NgramModel::NgramModel(std::span<const Gram> table, std::size_t order)
    : table_(table),
      order_(order),
      empty_(table_.find(empty_key)),
      start_(table_.find(mix(empty_key, start_token))) {
  BlobReader::require(empty_ != nullptr && start_ != nullptr);
}

float NgramModel::log_probability(std::span<const std::uint64_t> tokens) const {
  // The known n-grams that end at the last token, by length. Where one is unknown, so is any
  // longer.
  std::array<const Gram*, highest_order + 1> contexts{empty_, start_};
  std::size_t known = 2;
  float sum = 0;
  for (std::size_t t = 0; t <= tokens.size(); ++t) {
    const std::uint64_t token = t < tokens.size() ? tokens[t] : end_token;
    const auto previous = contexts;
    const std::size_t usable = std::min(std::exchange(known, 1), order_);
    float probability = empty_->share;
    for (std::size_t length = 0; length < usable; ++length) {
      probability *= previous[length]->rest;
      const Gram* gram = known > length ? table_.find(mix(previous[length]->key, token)) : nullptr;
      if (gram == nullptr) continue;
      probability += gram->share;
      contexts[known++] = gram;
    }
    sum += std::log(probability);
  }
  return sum;
}

}  // namespace tagline::reranker
