#include "core/review/label_check.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>

#include "core/pipeline/labeller.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core {
namespace {

constexpr std::uint32_t fold_count = 5;

// For each column of gold in some data, the last result that is learnt from it.
std::vector<Score> results_of(const Pipeline& pipeline, const Corpus& corpus) {
  std::vector<Score> scores;
  for (const Target& target : pipeline.targets()) {
    if (target.is_intermediate || target.gold.data != corpus.spec.name ||
        contains(corpus.empty_columns, target.gold.column) ||
        contains(pipeline.provided_by(target.gold.data), target.layer)) {
      continue;
    }
    std::erase_if(scores, [&](const Score& other) { return other.target.gold == target.gold; });
    scores.push_back({target});
  }
  return scores;
}

// The model's odds, weighed by how the same words are labelled elsewhere. A model that sees no span
// is weak evidence: it misses the names that it has not met, and people seldom invent one.
float suspicion_of(const LabelError& error, const PhraseCounts& phrases) {
  constexpr double weight_of_a_miss = 0.02;
  const double probability = std::clamp<double>(error.score.value_or(0.5), 1e-4, 1 - 1e-4);
  const double odds = probability / (1 - probability) *
                      std::sqrt(1 + phrases.count(error.predicted_tokens, error.predicted)) /
                      std::max(1U, phrases.count(error.gold_tokens, error.gold)) *
                      (error.kind == ErrorKind::missed ? weight_of_a_miss : 1);
  return static_cast<float>(odds / (1 + odds));
}

class CrossValidation {
 public:
  CrossValidation(const Pipeline& pipeline, const Corpora& corpora, const Corpus& corpus,
                  const Plugins& plugins, const Context& context)
      : pipeline_(pipeline),
        corpora_(corpora),
        train_(corpus.splits.at(Split::train)),
        scores_(results_of(pipeline, corpus)),
        plugins_(plugins),
        context_(context),
        hashes_(train_.sentence_hashes()) {}

  void add_to(LabelCheck& check) {
    if (scores_.empty()) return;
    const std::vector<Fold> folds = plan_folds(train_.view(), hashes_, hashes_, fold_count);
    if (folds.empty() || std::ranges::any_of(folds, [](auto& f) { return f.remaining.empty(); })) {
      throw Failure("{}: has too few distinct sentences to hold some out; add data",
                    train_.parts()[0].source);
    }
    std::vector<LayerSet> parts(folds.size());
    std::atomic<std::uint64_t> done = 0;
    context_.workers().parallel_for(static_cast<std::uint32_t>(folds.size()), [&](std::uint32_t i) {
      parts[i] = predict(folds[i]);
      context_.progress({"cross-validating", ++done, folds.size()});
    });

    const Wants wanted = wants();
    const LayerSet predicted =
        Gatherer(in_original_order(folds, parts)).gather(transformed(wanted, [](const auto& want) {
          return want.first;
        }));
    for (Score& score : scores_) {
      attach(score, pipeline_, {std::shared_ptr<void>(), &train_}, predicted);
      const PhraseCounts phrases(score);
      for (LabelError& error : find_errors(score)) {
        error.score = suspicion_of(error, phrases);
        check.suspects.push_back(std::move(error));
      }
      std::ranges::move(phrases.inconsistencies(), std::back_inserter(check.inconsistencies));
    }
  }

 private:
  Wants wants() const {
    Wants all;
    for (const Score& score : scores_) {
      all[layer_to_score(pipeline_, score.target.layer)] = TAGLINE_WANT_SCORES;
      if (const PipelineStage* tagger = pipeline_.source_of(score.target.layer))
        all[tagger->name()] = TAGLINE_WANT_SCORES;
    }
    return all;
  }

  LayerSet predict(const Fold& fold) const {
    std::vector<std::uint32_t> sentences;
    std::vector<std::uint64_t> held_out;
    for (const Range stretch : fold.stretches) {
      for (const auto sentence : Indices(stretch.begin, stretch.end)) {
        sentences.push_back(sentence);
        held_out.push_back(hashes_[sentence]);
      }
    }
    std::ranges::sort(held_out);
    // Another entry may have the same sentences, for another task.
    Corpora rest = corpora_;
    for (auto& [name, corpus] : rest) {
      if (corpus.gold_columns.empty() || !corpus.splits.contains(Split::train)) continue;
      corpus.splits.at(Split::train) = corpus.splits.at(Split::train).without(held_out);
    }

    const Context quiet(context_, {});
    const Pipeline pipeline(pipeline_.resolved(), plugins_, quiet);
    // These have learnt from no gold: the tokenizer, and word lists.
    for (std::size_t index = 0; index < pipeline.stages().size(); ++index) {
      HostedStage& stage = *pipeline.stages()[index].hosted;
      const auto& blob = pipeline_.stages()[index].hosted->blob();
      if (blob && !stage.blob()) stage.load(*blob, quiet);
    }
    Trainer(pipeline, rest, quiet).train();
    const Dataset test(train_, sentences);
    return Labeller(pipeline, wants(), quiet, test.provided()).label(test.columns());
  }

  const Pipeline& pipeline_;
  const Corpora& corpora_;
  const Dataset& train_;
  std::vector<Score> scores_;
  const Plugins& plugins_;
  const Context& context_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace

LabelCheck check_labels(const Pipeline& pipeline, const Corpora& corpora, const Plugins& plugins,
                        const Context& context) {
  if (pipeline.targets().empty())
    throw Failure("no stage learns from labels, so none can be checked");
  Trainer(pipeline, corpora, context).compile_files();
  LabelCheck check;
  for (const auto& [name, corpus] : corpora) {
    if (corpus.splits.contains(Split::train))
      CrossValidation(pipeline, corpora, corpus, plugins, context).add_to(check);
  }
  std::ranges::stable_sort(check.suspects, std::greater(),
                           [](const LabelError& error) { return error.score.value_or(0); });
  return check;
}

}  // namespace tagline::core
