#include <fmt/core.h>

#include <algorithm>
#include <tagline/hash_table.hpp>
#include <tagline/labels/tags.hpp>
#include <tagline/plugin.hpp>

#include "line_speller.hpp"
#include "mixture.hpp"
#include "ngram_model.hpp"

namespace tagline::reranker {
namespace {

// A sequence of labelled chunks, as each of the n-gram models reads it.
struct Readings {
  static constexpr std::array models{Feature::joint, Feature::joint_backward, Feature::target};

  void clear() {
    for (Tokens& each : tokens) each.clear();
  }
  void add(Layer words, Range chunk, std::uint64_t label) {
    std::uint64_t pair = label;
    for (const auto unit : Indices(chunk.begin, chunk.end)) pair = mix(pair * 3, words.hash(unit));
    tokens[0].push_back(pair);
    tokens[2].push_back(label);
  }
  void finish() { tokens[1].assign(tokens[0].rbegin(), tokens[0].rend()); }

  std::array<Tokens, models.size()> tokens;
};
using NgramModels = std::array<NgramModel, Readings::models.size()>;

// Gathers the hypotheses of one name after another, from a layer of labels on any view. Those of
// a name are the sequences that overlap.
class Hypotheses {
 public:
  Hypotheses(Layer labels, Layer words, const NgramModels& models)
      : labels_(labels), view_(labels.view()), words_(words), models_(models) {}

  // Moves to the next name of the sentence, if it has one. Sentences are read in order.
  bool read(std::uint32_t sentence) {
    features_.clear();
    bytes_.clear();
    starts_.assign(1, 0);
    for (; next_ < view_.sequences().size() && root_sequence(view_, next_) == sentence; ++next_) {
      const Indices units = view_.sequence(next_);
      if (units.empty()) continue;
      const Range tokens = root_range(view_, {units.first(), units.past()});
      if (!features_.empty() && tokens.begin >= tokens_.end) break;
      tokens_ = tokens;
      add(next_);
    }
    return !features_.empty();
  }

  Range tokens() const { return tokens_; }
  const std::vector<FeatureVector>& features() const { return features_; }
  std::string_view text(std::size_t h) const {
    return std::string_view(bytes_).substr(starts_[h], starts_[h + 1] - starts_[h]);
  }

 private:
  void add(std::uint32_t sequence) {
    FeatureVector& features = features_.emplace_back();
    readings_.clear();
    for (const auto unit : view_.sequence(sequence)) {
      const Range chunk = root_range(view_, {unit, unit + 1});
      readings_.add(words_, chunk, labels_.hash(unit));
      if (labels_.text(unit) != tagline::labels::unknown_label) {
        bytes_ += labels_.text(unit);
        continue;
      }
      features[Feature::unknown] += chunk.end - chunk.begin;
      for (const auto word : Indices(chunk.begin, chunk.end)) bytes_ += words_.text(word);
    }
    starts_.push_back(bytes_.size());
    readings_.finish();
    for (std::size_t i = 0; i < models_.size(); ++i) {
      features[Readings::models[i]] = models_[i].log_probability(readings_.tokens[i]);
    }
    features[Feature::chunks] = view_.sequence(sequence).size();
    features[Feature::labels] = view_.score(sequence);
    if (!view_.is_root())
      features[Feature::segmentation] = view_.parent().score(view_.parent_of(sequence));
  }

  Layer labels_;
  View view_;
  Layer words_;
  const NgramModels& models_;
  std::uint32_t next_ = 0;
  Range tokens_{};
  Readings readings_;
  std::vector<FeatureVector> features_;
  std::string bytes_;
  std::vector<std::size_t> starts_;
};

// Hypotheses that spell the same string are one answer. The likeliest comes first.
void rank(const Hypotheses& hypotheses, std::span<const double> probabilities,
          std::vector<Answer>& answers) {
  answers.clear();
  for (std::size_t h = 0; h < probabilities.size(); ++h) {
    if (!(probabilities[h] > 0)) throw Error("its data in the model file is damaged");
    auto same = std::ranges::find(answers, hypotheses.text(h), &Answer::text);
    if (same == answers.end()) same = answers.insert(same, {std::string(hypotheses.text(h)), 0});
    same->probability += probabilities[h];
  }
  std::ranges::sort(answers, {}, [](const Answer& a) {
    return std::pair(-a.probability, std::string_view(a.text));
  });
}

// Writes STAGE, with `nbest` strings for each sentence, and STAGE.nbest, with at least ten. A chunk
// labelled `?` is copied, and so are the tokens outside every name, as they were written.
class Reranker final : public Stage, public LearnsFromGold, public Inspectable {
 public:
  static constexpr About about{"reranker", "1.0",
                               "Spells out labelled chunks, ranked with joint n-gram models"};
  static constexpr Option<std::string> from{"from", "The labels of the chunks, usually n-best"};
  static constexpr auto order = Option<int>{"order", "The longest n-gram, in chunks", 4}.between(
      1, NgramModel::highest_order);
  static constexpr auto nbest =
      Option<int>{"nbest", "How many strings STAGE holds; STAGE.nbest has at least 10", 1}
          .between(1, 10000)
          .at_run_time();
  static constexpr auto options = std::tuple{from, order, nbest};

  explicit Reranker(const Config& config)
      : order_(config[order]),
        nbest_(config[nbest]),
        words_(config.reads("word")),
        labels_(config.reads(from, Kind::labels, Need::any_view | Need::held_out)),
        written_(config.reads("(written)", Kind::labels, Need::optional)),
        best_(config.writes(Kind::values)),
        ranking_(config.writes("nbest", Kind::values)) {}

  bool uses_dev() const override { return true; }

  void train(const Training& training, BlobWriter& blob) const override {
    if (training.gold().kind() != Kind::spans) {
      throw Error("'learn' must name spans whose types spell the result, as an aligner's do");
    }
    const auto sequences = readings_of(training.gold(), training.batch()[words_]);
    std::array<std::vector<NgramModel::Gram>, Readings::models.size()> tables;
    NgramModels models;
    for (std::size_t i = 0; i < models.size(); ++i) {
      tables[i] = NgramModel::estimate(sequences[i], order_);
      models[i] = NgramModel(tables[i], order_);
      blob.array(tables[i]);
    }
    blob.value(training.has_dev() ? tune(dev_cases(training, models), training.seed())
                                  : usual_weights);
  }

  void load(BlobReader& blob) override {
    for (NgramModel& model : models_) model = NgramModel(blob.array<NgramModel::Gram>(), order_);
    weights_ = blob.value<FeatureVector>();
  }

  void run(const Batch& batch, Output& out) const override {
    Hypotheses hypotheses(batch[labels_], batch[words_], models_);
    const Layer written = batch[batch.has(written_) ? written_ : words_];
    const std::size_t ranked = out.wants(ranking_) ? std::max<std::size_t>(nbest_, 10) : nbest_;
    std::vector<Answer> answers;
    Values best;
    Values ranking;
    const auto add_first = [&](std::size_t count, Values& values) {
      for (const Answer& answer : std::span(answers).first(std::min(count, answers.size()))) {
        values.add(answer.text, static_cast<float>(answer.probability));
      }
      values.end_sequence();
    };
    for (const auto sentence : batch.view().sequences()) {
      answers = spell_line(parts_of(sentence, written, hypotheses), ranked);
      add_first(nbest_, best);
      if (out.wants(ranking_)) add_first(ranked, ranking);
    }
    out.write(best_, best);
    if (out.wants(ranking_)) out.write(ranking_, ranking);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    report.text("Weights:\n");
    for (std::size_t i = 0; i < feature_count; ++i) {
      report.text(fmt::format("{:>10.3f}  {}\n", weights_[i], feature_names[i]));
      report.number({"weights", feature_names[i]}, weights_[i]);
    }
  }

 private:
  // The answers for each name of a sentence, and for the text around them.
  std::vector<std::vector<Answer>> parts_of(std::uint32_t sentence, Layer written,
                                            Hypotheses& hypotheses) const {
    const Indices tokens = written.view().sequence(sentence);
    std::vector<std::vector<Answer>> parts;
    std::uint32_t at = tokens.first();
    const auto copy_until = [&](std::uint32_t past) {
      if (at < past) parts.push_back({{"", 1}});
      for (; at < past; ++at) parts.back()[0].text += written.text(at);
    };
    std::vector<double> probabilities;
    while (hypotheses.read(sentence)) {
      copy_until(hypotheses.tokens().begin);
      weigh(hypotheses.features(), weights_, probabilities);
      rank(hypotheses, probabilities, parts.emplace_back());
      at = hypotheses.tokens().end;
    }
    copy_until(tokens.past());
    return parts;
  }

  static std::array<std::vector<Tokens>, Readings::models.size()> readings_of(Layer gold,
                                                                              Layer words) {
    std::array<std::vector<Tokens>, Readings::models.size()> all;
    for (const auto sentence : gold.view().sequences()) {
      Readings readings;
      for (const auto item : gold.items(sentence)) {
        readings.add(words, gold.range(item), gold.dictionary().hash(gold.symbol(item)));
      }
      readings.finish();
      for (std::size_t i = 0; i < all.size(); ++i) all[i].push_back(std::move(readings.tokens[i]));
    }
    return all;
  }

  std::vector<Case> dev_cases(const Training& training, const NgramModels& models) const {
    const Layer gold = training.dev_gold();
    Hypotheses hypotheses(training.dev_batch()[labels_], training.dev_batch()[words_], models);
    std::vector<Case> cases;
    for (const auto sentence : gold.view().sequences()) {
      while (hypotheses.read(sentence)) {
        const Indices name(hypotheses.tokens().begin, hypotheses.tokens().end);
        std::string right;
        for (const auto item : gold.items(sentence)) {
          if (name.contains(gold.range(item).begin)) right += gold.name(item);
        }
        Case each{hypotheses.features(), {}};
        for (std::size_t h = 0; h < each.hypotheses.size(); ++h) {
          each.is_right.push_back(hypotheses.text(h) == right);
        }
        if (std::ranges::count(each.is_right, true) > 0) cases.push_back(std::move(each));
      }
    }
    return cases;
  }

  std::size_t order_;
  std::size_t nbest_;
  Reads words_;
  Reads labels_;
  Reads written_;
  Writes best_;
  Writes ranking_;
  NgramModels models_;
  FeatureVector weights_{};
};

}  // namespace
}  // namespace tagline::reranker

TAGLINE_PLUGIN(tagline::reranker::Reranker)
