#include "core/plugin_tools/conformance/subject.hpp"

#include <algorithm>

#include "core/host/words.hpp"
#include "core/io/strings.hpp"
#include "core/plugin_tools/testing/layer_text.hpp"

namespace tagline::core {
namespace {

Names print_tokens(const Tokenization& tokenization) {
  Names sentences;
  const auto& starts = tokenization.sentences.sequence_starts;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    std::string& text = sentences.emplace_back();
    for (const auto token : Indices(starts[i - 1], starts[i])) {
      text +=
          fmt::format("[{},{})", tokenization.tokens[token].begin, tokenization.tokens[token].end);
    }
  }
  return sentences;
}

Names print_diagnostics(const Diagnostics& diagnostics) {
  Names lines = split(diagnostics.text, '\n');
  for (const auto& [path, value] : diagnostics.numbers) {
    lines.push_back(fmt::format("{} {}", join(path, "/"), value));
  }
  return lines;
}

// A plugin does not declare the kind of gold that it learns, so each is offered in turn.
template <class Use>
auto with_some_gold(const Use& use) try {
  return use("gold");
} catch (const Failure&) {
  for (const char* gold : {"gold.one_type", "gold.spans", "gold.values"}) {
    try {
      return use(gold);
    } catch (const Failure&) {
      continue;
    }
  }
  throw;
}

Tokenize at_spaces(const Context& context) {
  return [&context](auto texts) { return words_of(texts, nullptr, context); };
}

}  // namespace

void expect_same(const Results& first, const Results& second, std::string_view when) {
  for (const auto& [name, rows] : first) {
    const Names& others = second.at(name);
    if (rows.size() != others.size()) {
      throw Failure("'{}' has {} sequences, but {} {}", name, rows.size(), others.size(), when);
    }
    const auto [one, other] = std::ranges::mismatch(rows, others);
    if (one == rows.end()) continue;
    // Quotes them from the start of the item at which they part.
    const std::size_t same = std::ranges::mismatch(*one, *other).in1 - one->begin();
    const std::size_t start = one->substr(0, same).rfind(' ') + 1;
    throw Failure("'{}' has \"{}\", but \"{}\" {}", name, excerpt(one->substr(start)),
                  excerpt(other->substr(start)), when);
  }
}

Subject::Subject(const Plugin& plugin, const StageSetup& setup)
    : stage_(std::make_unique<HostedStage>(plugin, setup, *context_)) {}

std::string Subject::train(std::uint32_t threads) const {
  const Context context(threads);
  const bool has_gold = stage_->plugin().learns_from(TAGLINE_LEARNS_FROM_GOLD);
  const auto train_on = [&](const char* gold) {
    const auto set_of = [&](const Sample& sample) {
      const LayerSet all = layers(sample);
      return TrainingSet{all, has_gold ? all.find(gold) : nullptr};
    };
    TrainingJob job{.task = stage_->name(), .seed = 1, .tokenize = at_spaces(context)};
    if (!stage_->plugin().learns_from(TAGLINE_LEARNS_FROM_FILES)) {
      job.train = set_of(small_sample(40, 100));
      if (stage_->uses_dev()) job.dev = set_of(small_sample(10, 101));
    }
    return std::string(stage_->train(job, context).data.bytes);
  };
  return has_gold ? with_some_gold(train_on) : train_on("");
}

void Subject::load(std::string_view blob) {
  stage_->load({aligned_copy({blob}), stage_->plugin().trainer()->layout}, *context_);
}

Results Subject::run(LayerSet layers, std::span<const std::uint8_t> wanted, bool shows_scores,
                     StageScratch& scratch) const {
  if (stage_->plugin().teacher() != nullptr) {
    layers = with_some_gold([&](const char* gold) {
      return stage_->teach({layers, layers.find(gold)}, at_spaces(*context_), *context_).layers;
    });
  } else if (!wanted.empty()) {
    stage_->run(layers, wanted, scratch, *context_);
  }
  Results written;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == TAGLINE_WANT_NOTHING) continue;
    const std::string& name = stage_->ports()[i].layer;
    written[name] = print_layer(layers.find(name)->get(), shows_scores);
  }
  return written;
}

LayerPtr Subject::count(const LayerSet& layers) const {
  return stage_->count(layers.find("gold"), layers.find("predicted"), {}, *context_);
}

Results Subject::results(const Sample& sample, StageScratch* kept) const {
  StageScratch fresh;
  StageScratch& scratch = kept != nullptr ? *kept : fresh;
  const LayerSet inputs = layers(sample);
  const std::vector<std::uint8_t> everything(stage_->ports().size(), TAGLINE_WANT_SCORES);
  Results all = run(inputs, everything, true, scratch);
  if (stage_->plugin().tokenizer() != nullptr) {
    const Names texts = texts_of(sample);
    const std::vector<std::string_view> views(texts.begin(), texts.end());
    all["cut"] = print_tokens(stage_->tokenize(views, scratch, *context_));
  }
  if (stage_->plugin().evaluator() != nullptr) {
    all["count"] = print_layer(count(inputs)->get(), true);
  }
  return all;
}

Results Subject::reports(const Sample& sample) const {
  constexpr std::uint32_t top = 5;
  const LayerSet inputs = layers(sample);
  Results all;
  if (stage_->plugin().inspector() != nullptr) {
    Diagnostics learnt = stage_->inspect(top, *context_);
    stage_->name_features(learnt, inputs, *context_);
    all["inspect"] = print_diagnostics(learnt);
    all["explain"] =
        print_diagnostics(stage_->explain(inputs, inputs.find("word")->get(), top, *context_));
  }
  if (stage_->plugin().evaluator() != nullptr) {
    const LayerPtr counts = count(inputs);
    all["summarise"] = print_diagnostics(
        stage_->summarise(counts->get(), sum_counts(counts->get()), false, *context_));
  }
  return all;
}

}  // namespace tagline::core
