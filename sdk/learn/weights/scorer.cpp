#include <algorithm>
#include <array>
#include <map>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/weights/linear_model.hpp>

#include "math/kernels.hpp"
#include "weights/lookups.hpp"

namespace tagline::learn {
namespace {

constexpr std::uint32_t block_units = 64;

// The groups of templates that one window decides. What the window may hold, here called a word,
// has a row of sums for each.
struct WindowGroups {
  LayerWindow window;
  std::vector<const Group*> groups;  // by rising offset
  std::uint64_t signature = 0;       // tells them from those of any other window or batch
  std::vector<std::uint64_t> words;  // those in reach of the current block
  std::vector<std::uint32_t> rows;   // the first of each
};

// A template's weights for a vector, and the vectors that wait to be multiplied by them together.
struct Products {
  Matrix matrix;
  std::vector<float> vectors;
  std::vector<float*> sums;
};

}  // namespace

class Scorer::State {
 public:
  State(const Features& features, const LinearModel& model, std::size_t cache_bytes)
      : features_(features),
        cache_bytes_(cache_bytes),
        labels_(model.transitions().columns()),
        table_(model.observations().table()),
        observations_(model.observations().table()),
        pairs_(model.pairs().table()),
        sums_(0, labels_) {
    scores_.transitions = &model.transitions();
  }

  void start(const Batch& batch) {
    extractor_.emplace(features_, batch);
    for (const auto& each : extractor_->vector_templates()) read_matrix(each);
    windows_.clear();
    for (const LayerWindow window : extractor_->windows()) windows_.push_back({window});
    group_count_ = 0;
    for (const Group& group : extractor_->groups()) {
      if (!is_cached(group)) continue;
      WindowGroups& window = windows_[*group.window];
      window.groups.push_back(&group);
      ++group_count_;
      window.signature = mix(window.signature, group.templates.size());
      for (const auto number : group.templates) window.signature = mix(window.signature, number);
    }
    std::erase_if(windows_, [](const WindowGroups& window) { return window.groups.empty(); });
  }

  Scores& score(Indices sequence) {
    const bool has_pairs = !extractor_->pair_templates().empty();
    scores_.emissions.reset(sequence.size(), labels_);
    scores_.pairs.reset(has_pairs ? sequence.size() * pair_rows(labels_) : 0, labels_);
    for (auto first = sequence.first(); first < sequence.past(); first += block_units) {
      score_block(sequence, {first, std::min(first + block_units, sequence.past())});
    }
    return scores_;
  }

 private:
  using VectorTemplate = Extractor::VectorTemplate;

  // A wide row of sums costs more to keep than a feature or two do to look up.
  bool is_cached(const Group& group) const {
    constexpr std::size_t wide = 64;
    const auto is_simple = [&](std::uint32_t number) { return extractor_->is_simple(number); };
    return group.window && (labels_ <= wide || group.templates.size() > 2 ||
                            !std::ranges::all_of(group.templates, is_simple));
  }

  void read_matrix(const VectorTemplate& source) {
    Matrix& matrix = products_[source.number].matrix;
    if (matrix.rows() == source.layer.width()) return;
    matrix.reset(source.layer.width(), labels_);
    for (const auto i : Indices(0, source.layer.width())) {
      const WeightTable::Row row = table_.find(source.key(i));
      if (row != WeightTable::no_row) table_.add(row, 1, matrix.data(i));
    }
  }

  // Each is one term of its sum, and is rounded as any is.
  void finish_products() {
    const Kernels& simd = kernels();
    for (auto& [number, asked] : products_) {
      const Matrix& matrix = asked.matrix;
      terms_.reset(asked.sums.size(), labels_);
      simd.add_product(terms_.data(), {asked.vectors.data(), matrix.rows(), 1}, matrix.data(),
                       terms_.rows(), matrix.rows(), terms_.stride());
      for (std::size_t i = 0; i < asked.sums.size(); ++i) {
        const Addition addition{asked.sums[i], terms_.data(i), 1};
        simd.add_each(&addition, 1, terms_.stride());
      }
      asked.vectors.clear();
      asked.sums.clear();
    }
  }

  void score_block(Indices sequence, Indices block) {
    make_room(block);
    for (WindowGroups& window : windows_) hash_words(sequence, block, window);
    for (const Group& group : extractor_->groups()) {
      if (is_cached(group)) continue;
      for (const auto number : group.templates) {
        ask_along(observations_, number, sequence, block, scores_.emissions, 1);
      }
    }
    for (const auto number : extractor_->pair_templates()) {
      ask_along(pairs_, number, sequence, block, scores_.pairs, pair_rows(labels_));
    }
    for (WindowGroups& window : windows_) find_words(sequence, block, window);
    observations_.finish();
    pairs_.finish();
    finish_products();
    add_word_sums(block.size(), scores_.emissions.data(block.first() - sequence.first()));
  }

  void ask(Lookups& lookups, std::uint32_t number, Site site, float* sum) {
    if (const VectorTemplate* source = extractor_->vector_template(number)) {
      if (const auto vector = source->at(site); !vector.empty()) {
        Products& asked = products_[number];
        asked.vectors.insert(asked.vectors.end(), vector.begin(), vector.end());
        asked.sums.push_back(sum);
        return;
      }
    }
    extractor_->apply(number, site,
                      [&](std::uint64_t key, float value) { lookups.ask(key, value, sum); });
  }

  // Applies a template at every unit of a block. Each unit has `rows_each` rows of `sums`.
  void ask_along(Lookups& lookups, std::uint32_t number, Indices sequence, Indices block,
                 Matrix& sums, std::size_t rows_each) {
    const std::size_t step = rows_each * sums.stride();
    float* sum = sums.data() + (block.first() - sequence.first()) * step;
    if (extractor_->is_simple(number)) {
      std::array<std::uint64_t, block_units> keys;
      extractor_->apply_simple(number, sequence, block, keys.data());
      return lookups.ask_each(std::span(keys).first(block.size()), sum, step);
    }
    for (const auto unit : block) {
      ask(lookups, number, {sequence, unit}, std::exchange(sum, sum + step));
    }
  }

  static std::size_t words_in_reach(const WindowGroups& window, Indices block) {
    return block.size() +
           static_cast<std::size_t>(window.groups.back()->offset - window.groups[0]->offset);
  }

  // Lookups point into the cache, so it may move or be emptied only between blocks. Emptying it is
  // enough of a policy: the frequent words are back at once.
  void make_room(Indices block) {
    std::size_t more = 0;
    for (const WindowGroups& window : windows_) {
      more += words_in_reach(window, block) * window.groups.size();
    }
    if (used_rows_ + more > cache_rows()) {
      words_ = {};
      sums_.resize(used_rows_ = 0);
    }
    if (used_rows_ + more <= sums_.rows()) return;
    // A few sentences need little. Anything more gets the whole cache, of which only the pages that
    // are used cost anything, so that it is not copied as it grows.
    if (used_rows_ > cache_rows() / 64) sums_.reserve(cache_rows());
    sums_.resize(used_rows_ + more);
  }
  std::size_t cache_rows() const { return cache_bytes_ / (sums_.stride() * sizeof(float)); }

  void hash_words(Indices sequence, Indices block, WindowGroups& window) const {
    window.words.assign(words_in_reach(window, block), window.signature);
    const std::int64_t unit = std::int64_t{block.first()} + window.groups[0]->offset;
    for (int i = 0; i < window.window.width; ++i)
      Extractor::mix_along(window.window.layer.raw(), sequence, unit + i, window.words);
    for (const std::uint64_t word : window.words) words_.prefetch(word);
  }

  // Finds the cached rows of each word, and asks for those of a new one.
  void find_words(Indices sequence, Indices block, WindowGroups& window) {
    window.rows.resize(window.words.size());
    std::uint32_t* next_row = window.rows.data();
    std::int64_t unit = std::int64_t{block.first()} + window.groups[0]->offset;
    for (const std::uint64_t word : window.words) {
      std::uint32_t& row = *next_row++ = words_.find(word);
      if (row == KeyTable::absent) {
        row = static_cast<std::uint32_t>(used_rows_);
        words_.insert(word, row);
        for (const Group* group : window.groups) {
          float* sum = sums_.data(used_rows_++);
          for (const auto number : group->templates) {
            ask(observations_, number, {sequence, unit - group->offset}, sum);
          }
        }
      }
      prefetch_row(sums_.data(row), window.groups.size() * sums_.stride());
      ++unit;
    }
  }

  void add_word_sums(std::size_t length, float* emissions) {
    chosen_rows_.resize(block_units * group_count_);
    std::uint32_t* chosen = chosen_rows_.data();
    for (const WindowGroups& window : windows_) {
      for (std::uint32_t g = 0; g < window.groups.size(); ++g, chosen += block_units) {
        const std::uint32_t* rows =
            &window.rows[window.groups[g]->offset - window.groups[0]->offset];
        for (std::size_t t = 0; t < length; ++t) chosen[t] = rows[t] + g;
      }
    }
    kernels().gather_each(emissions, sums_.data(), chosen_rows_.data(), block_units, group_count_,
                          length, sums_.stride());
  }

  const Features& features_;
  std::size_t cache_bytes_;
  std::size_t labels_;
  std::optional<Extractor> extractor_;
  std::vector<WindowGroups> windows_;
  std::size_t group_count_ = 0;  // in all of `windows_`
  const WeightTable& table_;
  Lookups observations_;
  Lookups pairs_;
  std::map<std::uint32_t, Products> products_;  // by template
  Matrix terms_;
  Scores scores_;

  KeyTable words_;  // a word's first row in `sums_`
  Matrix sums_;
  std::size_t used_rows_ = 0;
  std::vector<std::uint32_t> chosen_rows_;
};

Scorer::Scorer(const Features& features, const LinearModel& model, std::size_t cache_bytes)
    : state_(std::make_unique<State>(features, model, cache_bytes)) {}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

void Scorer::start(const Batch& batch) { state_->start(batch); }
Scores& Scorer::score(Indices units) { return state_->score(units); }

}  // namespace tagline::learn
