#include <optional>
#include <string>
#include <tagline/learn/tagger/second_order_decoder.hpp>
#include <tagline/learn/tagger/tagger.hpp>
#include <tagline/plugin.hpp>
#include <vector>

#include "model.hpp"

namespace tagline::hmm {
namespace {

std::vector<State> chain_of(Layer words, const learn::Gold& gold, States states) {
  std::vector<State> chain;
  for (const auto sequence : words.view().sequences()) {
    const Indices units = words.view().sequence(sequence);
    for (const auto unit : units) {
      chain.push_back(states.of(gold[unit], is_capitalised(words.text(unit))));
    }
    if (!units.empty()) chain.push_back(states.edge());
  }
  return chain;
}

// After TnT (Brants 2000).
class Hmm final : public learn::Tagger {
 public:
  static constexpr About about{"hmm", "1.0",
                               "A hidden Markov model, which tags unknown words by their suffixes"};
  static constexpr auto order =
      Option<int>{"order", "How many earlier labels a label depends on", 2}.between(1, 2);
  static constexpr Option<std::string> from{"from", "The labels layer that it sees", "word"};
  static constexpr Option<std::vector<std::string>> features{
      "features", "Ignored; accepted so that 'use' alone changes the backend"};
  static constexpr Option<std::optional<FileText>> template_file{"template_file",
                                                                 "Ignored, as 'features' is"};
  static constexpr Option<std::optional<double>> prune{"prune", "Ignored, as 'features' is"};
  static constexpr Option<std::optional<bool>> quantise{"quantise", "Ignored, as 'features' is"};
  static constexpr auto options =
      std::tuple_cat(std::tuple{order, from, learn::beam_option, features, template_file, prune,
                                quantise, feature_names_option},
                     Tagger::options);

  explicit Hmm(const Config& config)
      : Tagger(config),
        order_(static_cast<std::uint32_t>(config[order])),
        beam_(learn::beam_of(config)),
        keeps_names_(config[feature_names_option]),
        observed_(config.reads(from)),
        language_(config.language()) {
    if (config[template_file] || !config[features].empty()) {
      warning_ = std::string("it ignores '") +
                 (config[template_file] ? template_file.name() : features.name()) +
                 "', and sees only the layer '" + config[from] + "', which 'from' names";
    }
  }

  void inspect(std::uint32_t top, Report& report) const override {
    hmm::inspect(*model_, *commonest_words_, top, report);
  }
  void explain(const Batch& batch, Layer words, std::uint32_t top, Report& report) const override {
    hmm::explain(*model_, batch[observed_], best_labels(batch), words, top, report);
  }

 private:
  void learn(const learn::Lesson& lesson, BlobWriter& blob) const override {
    if (!warning_.empty()) lesson.training.host().warn(warning_);
    const Layer words = lesson.training.batch()[observed_];
    const States states(lesson.labels.size());
    Transitions::learn(chain_of(words, lesson.gold, states), states, order_, blob);
    Lexicon::learn(words, lesson.gold, lesson.labels.size(), language_, blob);
    save_commonest_words(words, lesson.gold, lesson.labels.size(), keeps_names_, blob);
  }

  void restore(BlobReader& blob) override {
    model_.emplace(blob, label_set(), language_);
    commonest_words_ = blob;
    mark_commonest_words(label_set().size(), blob);
  }

  std::unique_ptr<learn::Decoder> make_decoder() const override {
    return hmm::make_decoder(*model_, observed_, beam_);
  }

  std::uint32_t order_;
  double beam_;
  bool keeps_names_;
  Reads observed_;
  std::string language_;
  std::string warning_;
  std::optional<Model> model_;
  std::optional<BlobReader> commonest_words_;
};

}  // namespace
}  // namespace tagline::hmm

TAGLINE_PLUGIN(tagline::hmm::Hmm)
