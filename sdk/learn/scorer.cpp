#include <algorithm>
#include <tagline/learn/extractor.hpp>
#include <tagline/learn/linear_model.hpp>

#include "kernels.hpp"

namespace tagline::learn {
namespace {

constexpr std::uint32_t block_units = 64;
constexpr std::size_t cache_bytes = 32 << 20;

// Adds the weights of many features at once, in three sweeps, each of which has the memory for the
// next fetched: the slots of the keys, then their rows, then the sums.
class Lookups {
 public:
  explicit Lookups(const WeightTable& table) : table_(table) {}

  void ask(std::uint64_t key, float value, float* sum) {
    table_.prefetch_key(key);
    asked_.push_back({key, sum, value});
  }

  void finish() {
    // Which list a row joins cannot be predicted, so it is written to both and counted in one.
    dense_.resize(std::max(dense_.size(), asked_.size()));
    sparse_.resize(dense_.size());
    std::size_t dense_count = 0;
    std::size_t sparse_count = 0;
    for (const Lookup& lookup : asked_) {
      const WeightTable::Row row = table_.find(lookup.key);
      dense_[dense_count] = sparse_[sparse_count] = {lookup.sum, lookup.value, row};
      dense_count += static_cast<std::size_t>(!WeightTable::is_sparse(row));
      sparse_count += static_cast<std::size_t>(WeightTable::is_sparse(row)) -
                      static_cast<std::size_t>(row == WeightTable::no_row);
    }
    asked_.clear();

    const auto dense = std::span(dense_).first(dense_count);
    const auto sparse = std::span(sparse_).first(sparse_count);
    for (const Found& each : dense)
      prefetch_row(table_.dense(each.row), std::min<std::size_t>(table_.width(), 64));
    for (const Found& each : sparse) __builtin_prefetch(table_.sparse(each.row));
    const Kernels& simd = kernels();
    for (const Found& each : dense)
      simd.add(each.sum, table_.dense(each.row), each.value, table_.width());
    for (const Found& each : sparse) table_.add_sparse(each.row, each.value, each.sum);
  }

 private:
  struct Lookup {
    std::uint64_t key;
    float* sum;
    float value;
  };
  struct Found {
    float* sum;
    float value;
    WeightTable::Row row;
  };

  const WeightTable& table_;
  std::vector<Lookup> asked_;
  std::vector<Found> dense_;
  std::vector<Found> sparse_;
};

// The groups of templates that one key layer decides. A word has a row of sums for each.
struct KeyedGroups {
  std::vector<Group> groups;         // by rising offset
  std::uint64_t signature = 0;       // tells them from those of any other key or batch
  std::vector<std::uint64_t> words;  // those in reach of the current block
  std::vector<std::uint32_t> rows;   // the first of each
};

}  // namespace

class Scorer::State {
 public:
  State(const Features& features, const LinearModel& model)
      : features_(features),
        labels_(model.transitions().columns()),
        observations_(model.observations().table()),
        pairs_(model.pairs().table()),
        sums_(0, labels_) {
    scores_.transitions = &model.transitions();
  }

  void start(const Batch& batch) {
    extractor_.emplace(features_, batch);
    keyed_.assign(extractor_->keys().size(), {});
    for (const Group& group : extractor_->groups()) {
      if (!group.key) continue;
      KeyedGroups& keyed = keyed_[*group.key];
      keyed.groups.push_back(group);
      keyed.signature = mix(mix(keyed.signature, group.templates.first()), group.templates.past());
    }
  }

  const Scores& score(Indices sequence) {
    const bool has_pairs = !extractor_->pair_templates().empty();
    scores_.emissions.reset(sequence.size(), labels_);
    scores_.pairs.reset(has_pairs ? sequence.size() * pair_rows(labels_) : 0, labels_);
    for (auto first = sequence.first(); first < sequence.past(); first += block_units) {
      score_block(sequence, {first, std::min(first + block_units, sequence.past())});
    }
    return scores_;
  }

 private:
  void score_block(Indices sequence, Indices block) {
    make_room(block);
    for (std::size_t key = 0; key < keyed_.size(); ++key) {
      hash_words(extractor_->keys()[key], sequence, block, keyed_[key]);
    }
    for (const Group& group : extractor_->groups()) {
      if (group.key) continue;
      for (const auto number : group.templates) {
        for (const auto unit : block) {
          ask(observations_, number, {sequence, unit},
              scores_.emissions.data(unit - sequence.first()));
        }
      }
    }
    for (const auto number : extractor_->pair_templates()) {
      for (const auto unit : block) {
        ask(pairs_, number, {sequence, unit},
            scores_.pairs.data((unit - sequence.first()) * pair_rows(labels_)));
      }
    }
    for (KeyedGroups& keyed : keyed_) find_words(sequence, block, keyed);
    observations_.finish();
    pairs_.finish();
    add_word_sums(block.size(), scores_.emissions.data(block.first() - sequence.first()));
  }

  void ask(Lookups& lookups, std::uint32_t number, Site site, float* sum) const {
    extractor_->apply(number, site,
                      [&](std::uint64_t key, float value) { lookups.ask(key, value, sum); });
  }

  static std::size_t words_in_reach(const KeyedGroups& keyed, Indices block) {
    return block.size() +
           static_cast<std::size_t>(keyed.groups.back().offset - keyed.groups[0].offset);
  }

  // Lookups point into the cache, so it may move or be emptied only between blocks. Emptying it is
  // enough of a policy: the frequent words are back at once.
  void make_room(Indices block) {
    if (used_rows_ * sums_.stride() * sizeof(float) > cache_bytes) {
      words_ = {};
      sums_.resize(used_rows_ = 0);
    }
    std::size_t rows = used_rows_;
    for (const KeyedGroups& keyed : keyed_)
      rows += words_in_reach(keyed, block) * keyed.groups.size();
    if (rows > sums_.rows()) sums_.resize(rows);
  }

  void hash_words(Layer words, Indices sequence, Indices block, KeyedGroups& keyed) const {
    keyed.words.resize(words_in_reach(keyed, block));
    std::int64_t unit = std::int64_t{block.first()} + keyed.groups[0].offset;
    for (std::uint64_t& word : keyed.words) {
      word = mix(keyed.signature, Extractor::hash_at(words.raw(), sequence, unit++));
      words_.prefetch(word);
    }
  }

  // Finds the cached rows of each word, and asks for those of a new one.
  void find_words(Indices sequence, Indices block, KeyedGroups& keyed) {
    keyed.rows.clear();
    std::int64_t unit = std::int64_t{block.first()} + keyed.groups[0].offset;
    for (const std::uint64_t word : keyed.words) {
      std::uint32_t& row = keyed.rows.emplace_back(words_.find(word));
      if (row == KeyTable::absent) {
        row = static_cast<std::uint32_t>(used_rows_);
        words_.insert(word, row);
        for (const Group& group : keyed.groups) {
          float* sum = sums_.data(used_rows_++);
          for (const auto number : group.templates) {
            ask(observations_, number, {sequence, unit - group.offset}, sum);
          }
        }
      }
      prefetch_row(sums_.data(row), keyed.groups.size() * sums_.stride());
      ++unit;
    }
  }

  void add_word_sums(std::size_t length, float* emissions) {
    const Kernels& simd = kernels();
    for (std::size_t t = 0; t < length; ++t, emissions += sums_.stride()) {
      chosen_rows_.clear();
      for (const KeyedGroups& keyed : keyed_) {
        for (std::uint32_t g = 0; g < keyed.groups.size(); ++g) {
          const auto lead =
              static_cast<std::size_t>(keyed.groups[g].offset - keyed.groups[0].offset);
          chosen_rows_.push_back(keyed.rows[t + lead] + g);
        }
      }
      simd.gather(emissions, sums_.data(), chosen_rows_.data(), nullptr, chosen_rows_.size(),
                  sums_.stride());
    }
  }

  const Features& features_;
  std::size_t labels_;
  std::optional<Extractor> extractor_;
  std::vector<KeyedGroups> keyed_;
  Lookups observations_;
  Lookups pairs_;
  Scores scores_;

  KeyTable words_;  // a word's first row in `sums_`
  Matrix sums_;
  std::size_t used_rows_ = 0;
  std::vector<std::uint32_t> chosen_rows_;
};

Scorer::Scorer(const Features& features, const LinearModel& model)
    : state_(std::make_unique<State>(features, model)) {}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

void Scorer::start(const Batch& batch) { state_->start(batch); }
const Scores& Scorer::score(Indices units) { return state_->score(units); }

}  // namespace tagline::learn
