// The model holds only counts. Each thread turns those that it needs into logarithms, and keeps
// them in caches of bounded size.
#include <algorithm>
#include <optional>
#include <tagline/learn/tagger/second_order_decoder.hpp>
#include <vector>

#include "model.hpp"

namespace tagline::hmm {
namespace {

using learn::KeyTable;
using learn::Label;
using learn::Matrix;

// A cache with more scores than this starts afresh.
constexpr std::size_t max_cached_scores = std::size_t{1} << 23;

class TransitionCache {
 public:
  explicit TransitionCache(const Model& model)
      : transitions_(model.transitions), rows_(0, model.states.size()) {}

  // As Transitions::after. Valid until the next call.
  std::span<const float> after(State before, State last) {
    const std::uint64_t key = transitions_.key(before, last);
    const std::uint32_t row = numbers_.find(key);
    return rows_[row != KeyTable::absent ? row : add(key, before, last)];
  }

 private:
  // With many labels most contexts are unseen, and those share the row of their last state.
  std::uint32_t add(std::uint64_t key, State before, State last) {
    if (rows_.cells().size() + ++key_count_ > max_cached_scores) {
      numbers_ = {};
      rows_.resize(0);
      key_count_ = 0;
    }
    const std::uint64_t shared = transitions_.backed_off_key(before, last);
    std::uint32_t row = numbers_.find(shared);
    if (row == KeyTable::absent) {
      row = static_cast<std::uint32_t>(rows_.rows());
      rows_.resize(row + 1);
      std::ranges::copy(transitions_.after(before, last, work_), rows_[row].begin());
      numbers_.insert(shared, row);
    }
    if (key != shared) numbers_.insert(key, row);
    return row;
  }

  const Transitions& transitions_;
  KeyTable numbers_;
  std::size_t key_count_ = 0;
  Matrix rows_;
  Matrix work_;
};

class WordCache {
 public:
  struct Word {
    std::uint32_t row;
    Range candidates;
    State first_state;  // that of label 0, with the word's capitalisation
  };

  WordCache(const Model& model, double beam)
      : model_(model), beam_(beam), emissions_(0, model.labels->size()) {}

  // Invalidates every Word.
  void make_room() {
    if (emissions_.cells().size() <= max_cached_scores) return;
    numbers_ = {};
    words_.clear();
    candidates_.clear();
    emissions_.resize(0);
  }

  Word find(Layer layer, std::uint32_t unit) {
    const std::uint32_t row = numbers_.find(layer.hash(unit));
    return row != KeyTable::absent ? words_[row] : add(layer.hash(unit), layer.text(unit));
  }
  std::span<const float> emissions(Word word) const { return emissions_[word.row]; }
  // The labels that are within the beam on the evidence of the word alone; with no beam, none.
  std::span<const Label> candidates(Word word) const {
    return {candidates_.data() + word.candidates.begin, candidates_.data() + word.candidates.end};
  }

 private:
  Word add(std::uint64_t hash, std::string_view text) {
    const auto row = static_cast<std::uint32_t>(words_.size());
    model_.lexicon.read(text, reading_);
    emissions_.resize(row + 1);
    reading_.emissions(emissions_[row]);

    const auto first = static_cast<std::uint32_t>(candidates_.size());
    add_candidates(reading_.posterior());
    numbers_.insert(hash, row);
    words_.push_back({row,
                      {first, static_cast<std::uint32_t>(candidates_.size())},
                      model_.states.of(0, is_capitalised(text))});
    return words_.back();
  }

  // The labels of one type, such as B-NP and I-NP, stand or fall together, so that the scheme
  // always leaves a path through the candidates. O is no rival to them, since recall_bias may
  // overturn it.
  void add_candidates(std::span<const float> posterior) {
    const learn::LabelSet& labels = *model_.labels;
    const Label outside = labels.outside();
    shares_.assign(labels.types().size(), 0);
    float best = 0;
    for (Label y = 0; y < labels.size(); ++y) {
      if (y != outside) best = std::max(best, shares_[labels.tag(y).type] += posterior[y]);
    }
    for (Label y = 0; y < labels.size() && beam_ > 0; ++y) {
      if (y == outside || shares_[labels.tag(y).type] * std::max(beam_, 1.0) >= best)
        candidates_.push_back(y);
    }
  }

  const Model& model_;
  double beam_;
  KeyTable numbers_;
  std::vector<Word> words_;
  std::vector<Label> candidates_;
  Matrix emissions_;
  Reading reading_;
  std::vector<float> shares_;  // of each type
};

class HmmDecoder final : public learn::SecondOrderDecoder {
 public:
  HmmDecoder(const Model& model, Reads observed, double beam)
      : SecondOrderDecoder(*model.labels, beam),
        model_(model),
        observed_(observed),
        usual_beam_(beam),
        transitions_(model),
        cache_(model, beam) {}

  void start(const Batch& batch) override { layer_ = batch[observed_]; }

 private:
  void prepare(Indices units) override {
    cache_.make_room();
    words_.clear();
    for (const auto unit : units) words_.push_back(cache_.find(*layer_, unit));
  }

  std::span<const Label> candidates(std::size_t t) override {
    if (beam() != usual_beam_) return {};  // widened to find more paths
    return cache_.candidates(words_[t]);
  }

  void score(std::size_t t, Label before, Label previous, std::span<const Label> next,
             std::span<float> out) override {
    const State edge = model_.states.edge();
    const std::span<const float> transitions =
        transitions_.after(t > 1 ? words_[t - 2].first_state + before : edge,
                           t > 0 ? words_[t - 1].first_state + previous : edge);
    if (t == words_.size()) {
      std::ranges::fill(out, transitions[edge]);
      return;
    }
    const std::span<const float> emissions = cache_.emissions(words_[t]);
    for (std::size_t i = 0; i < next.size(); ++i) {
      out[i] = transitions[words_[t].first_state + next[i]] + emissions[next[i]];
    }
  }

  const Model& model_;
  Reads observed_;
  double usual_beam_;
  TransitionCache transitions_;
  WordCache cache_;
  std::optional<Layer> layer_;
  std::vector<WordCache::Word> words_;
};

}  // namespace

std::unique_ptr<learn::Decoder> make_decoder(const Model& model, Reads observed, double beam) {
  return std::make_unique<HmmDecoder>(model, observed, beam);
}

}  // namespace tagline::hmm
