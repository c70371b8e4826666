#include <tagline/testing.hpp>

#include "core/config/yaml.hpp"
#include "core/host/words.hpp"
#include "core/plugin_tools/testing/layer_text.hpp"

namespace tagline::testing {
namespace {

std::unique_ptr<core::HostedStage> create_stage(const std::string& library,
                                                const std::string& options,
                                                const Settings& settings,
                                                const core::Context& context) {
  const core::Plugin plugin(library);
  core::Node node = core::parse_yaml(options, {.name = "options"});
  node.key = plugin.tokenizer() != nullptr ? "word" : "stage";
  node.key_place = node.place;
  const core::StageSetup setup{node.key, node.place, core::resolve_options(plugin, node),
                               settings.language, settings.inputs};
  core::check_option_files(plugin, setup.options);
  return std::make_unique<core::HostedStage>(plugin, setup, context);
}

std::optional<core::TrainingSet> training_set(const Layers& texts) {
  if (texts.empty()) return std::nullopt;
  const core::LayerSet layers = core::parse_layers(texts);
  return core::TrainingSet{layers, layers.find("gold")};
}

core::LayerPtr required(const core::LayerSet& layers, std::string_view name) {
  if (auto layer = layers.find(name)) return layer;
  throw core::Failure("the test data needs a layer named '{}'", name);
}

Findings flatten(const core::Diagnostics& diagnostics) {
  Findings flat{.text = diagnostics.text};
  for (const auto& [path, value] : diagnostics.numbers) flat.numbers[core::join(path, "/")] = value;
  return flat;
}

}  // namespace

struct StageTester::State {
  explicit State(const Settings& chosen)
      : settings(chosen),
        context(chosen.threads,
                {.warn = [this](const std::string& message) { warnings.push_back(message); }}) {}

  const core::HostedStage& able(const void* ability, std::string_view to) const {
    if (ability == nullptr) throw core::Failure("{} is not able to {}", stage->title(), to);
    return *stage;
  }

  core::Tokenize tokenize() const {
    return [this](std::span<const std::string_view> texts) {
      return core::words_of(texts, tokenizer.get(), context);
    };
  }

  // A stage is loaded only once, so each blob gets a new one.
  void load(core::Blob blob) {
    scratch = std::make_unique<core::StageScratch>();
    stage = std::make_unique<core::HostedStage>(stage->plugin(), stage->setup(), context);
    stage->load(std::move(blob), context);
  }

  Settings settings;
  std::vector<std::string> warnings;
  core::Context context;
  std::unique_ptr<core::HostedStage> tokenizer;
  std::unique_ptr<core::HostedStage> stage;
  std::unique_ptr<core::StageScratch> scratch = std::make_unique<core::StageScratch>();
  std::optional<core::Blob> previous;
  std::vector<core::LayerSet> trained_on;  // from which `inspect` names features
};

StageTester::StageTester(const std::string& library, const std::string& options,
                         const Settings& settings)
    : state_(std::make_unique<State>(settings)) {
  if (!settings.tokenizer.empty()) {
    state_->tokenizer = create_stage(settings.tokenizer, "{}", settings, state_->context);
  }
  state_->stage = create_stage(library, options, settings, state_->context);
}

StageTester::StageTester(StageTester&&) noexcept = default;
StageTester& StageTester::operator=(StageTester&&) noexcept = default;
StageTester::~StageTester() = default;

void StageTester::train(const Layers& data, const Layers& dev) {
  const core::Plugin& plugin = state_->stage->plugin();
  const core::HostedStage& stage = state_->able(plugin.trainer(), "train");
  core::TrainingJob job{.task = stage.name(),
                        .seed = state_->settings.seed,
                        .train = training_set(data),
                        .dev = stage.uses_dev() ? training_set(dev) : std::nullopt,
                        .previous = state_->previous};
  job.tokenize = state_->tokenize();
  if (!job.train && !plugin.learns_from(TAGLINE_LEARNS_FROM_FILES)) {
    throw core::Failure("{} needs data to train on", stage.title());
  }
  if (plugin.learns_from(TAGLINE_LEARNS_FROM_GOLD)) {
    required(job.train->layers, "gold");
    if (job.dev) required(job.dev->layers, "gold");
  }
  state_->load(stage.train(job, state_->context));
  if (job.train) state_->trained_on.push_back(job.train->layers);
}

void StageTester::continue_from(const StageTester& earlier) {
  state_->previous = earlier.state_->stage->blob();
  state_->trained_on = earlier.state_->trained_on;
}

std::string StageTester::blob() const {
  return std::string(state_->stage->blob().value_or(core::Blob{}).data.bytes);
}

void StageTester::load(const std::string& blob) {
  const auto* trainer = state_->stage->plugin().trainer();
  state_->able(trainer, "load");
  state_->load({core::aligned_copy({blob}), trainer->layout});
}

Layers StageTester::run(const Layers& data, bool scores) const {
  const core::HostedStage& stage = *state_->stage;
  core::LayerSet layers = core::parse_layers(data);
  const std::vector<std::uint8_t> wanted(stage.ports().size(),
                                         scores ? TAGLINE_WANT_SCORES : TAGLINE_WANT_SYMBOLS);
  if (!wanted.empty()) stage.run(layers, wanted, *state_->scratch, state_->context);
  Layers written;
  for (const core::Port& port : stage.ports()) {
    const Layer layer = layers.find(port.layer)->get();
    written[port.layer] = core::print_layer(layer, scores);
    if (port.rows != TAGLINE_ROWS_OF_NEW_VIEW) continue;
    Sequences& view = written["view"] = {};
    for (const auto sequence : layer.view().sequences()) {
      view.push_back(fmt::format("{} {} {}", layer.view().parent_of(sequence),
                                 layer.view().rank(sequence), layer.view().score(sequence)));
    }
  }
  return written;
}

Layers StageTester::teach(const Layers& data) const {
  const auto& stage = state_->able(state_->stage->plugin().teacher(), "teach");
  if (!stage.blob()) throw core::Failure("{} has not been trained", stage.title());
  const core::LayerSet layers = core::parse_layers(data);
  const core::Taught taught =
      stage.teach({layers, required(layers, "gold")}, state_->tokenize(), state_->context);
  Layers written{{"kept", Sequences(layers.root->get().sequences().size(), "0")}};
  for (const Range run : taught.kept) {
    for (const auto sequence : Indices(run.begin, run.end)) written["kept"][sequence] = "1";
  }
  for (const auto& [name, layer] : taught.layers.layers) {
    written[name] = core::print_layer(layer->get(), false);
  }
  return written;
}

std::vector<std::vector<std::string>> StageTester::cut(const std::string& text) const {
  const std::string_view whole = text;
  const core::Tokenization tokenization =
      state_->able(state_->stage->plugin().tokenizer(), "tokenize")
          .tokenize({&whole, 1}, *state_->scratch, state_->context);
  const auto& starts = tokenization.sentences.sequence_starts;
  std::vector<std::vector<std::string>> sentences(starts.size() - 1);
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    for (const auto token : Indices(starts[i], starts[i + 1])) {
      const auto [begin, end] = tokenization.tokens[token];
      const auto respelt = tokenization.respelt_words.find(token);
      sentences[i].push_back(respelt != tokenization.respelt_words.end()
                                 ? respelt->second
                                 : text.substr(begin, end - begin));
    }
  }
  return sentences;
}

Findings StageTester::evaluate(const Layers& data) const {
  const auto& stage = state_->able(state_->stage->plugin().evaluator(), "evaluate");
  const core::LayerSet layers = core::parse_layers(data);
  std::vector<std::uint8_t> known;
  if (const auto flags = layers.find("known")) {
    for (const auto unit : layers.root->get().units()) {
      known.push_back(flags->get().text(unit) == "1" ? 1 : 0);
    }
  }
  const auto counts =
      stage.count(required(layers, "gold"), required(layers, "predicted"), known, state_->context);
  return flatten(
      stage.summarise(counts->get(), core::sum_counts(counts->get()), false, state_->context));
}

Findings StageTester::inspect(std::uint32_t top) const {
  core::Diagnostics diagnostics = state_->stage->inspect(top, state_->context);
  for (const core::LayerSet& layers : state_->trained_on) {
    state_->stage->name_features(diagnostics, layers, state_->context);
  }
  return flatten(diagnostics);
}

Findings StageTester::explain(const Layers& data, std::uint32_t top) const {
  const core::LayerSet layers = core::parse_layers(data);
  return flatten(
      state_->stage->explain(layers, required(layers, "word")->get(), top, state_->context));
}

std::vector<std::string> StageTester::warnings() const { return state_->warnings; }

}  // namespace tagline::testing
