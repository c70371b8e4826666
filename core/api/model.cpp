#include <algorithm>
#include <bit>
#include <utility>

#include "core/api/batches.hpp"
#include "core/api/errors.hpp"
#include "core/api/label_files.hpp"
#include "core/api/packed_document.hpp"
#include "core/api/session.hpp"
#include "core/base/installation.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::runner {
namespace {

core::Listener listener_of(const Options& options) {
  return {.warn = [warn = options.warn](const std::string& message) { call_back(warn, message); },
          .progress =
              [progress = options.progress](const core::Progress& now) {
                call_back(progress,
                          Progress{now.task, now.done, now.total, now.measure, now.value});
              }};
}

core::Session session_of(const Options& options) {
  return {options.threads, listener_of(options), options.plugin_paths,
          core::transformed(options.overrides, core::parse_override), options.provider};
}

// The words, then the layers asked for.
std::vector<core::ShownLayer> layers_to_show(const core::Pipeline& pipeline, core::Names names) {
  if (names.empty()) names = pipeline.results();
  std::vector<core::ShownLayer> shown{{"word"}};
  for (const auto& name : names) {
    if (pipeline.wiring().find(name) == nullptr) {
      throw core::Failure("the model has no layer '{}'{}", name,
                          core::suggest(name, pipeline.wiring().layers()));
    }
    if (std::ranges::count(shown, name, &core::ShownLayer::name) > 0) continue;
    shown.push_back(core::shown_layer(pipeline, name, core::Format::text));
  }
  return shown;
}

core::Split split_named(const std::string& name) {
  core::Names names;
  for (const core::Split split : core::all_splits) {
    if (names.emplace_back(name_of(split)) == name) return split;
  }
  throw core::Failure("there is no split '{}'{}", name, core::suggest(name, names));
}

}  // namespace

struct Model::State {
  template <class Open>
  State(const Options& options, const Open& open)
      : session(session_of(options)),
        model(open(session)),
        shown(std::make_shared<const std::vector<core::ShownLayer>>(
            layers_to_show(model.pipeline(), options.layers))),
        inputs(core::inputs_for(model.pipeline(), wants_of(*shown, options.scores))),
        labeller(model.pipeline(), wants_of(*shown, options.scores), session.context) {
    std::erase(inputs, "word");
    for (const auto& [name, kind] : std::span(*shown).subspan(1)) {
      const auto& layer = *model.pipeline().wiring().find(name);
      // The ABI gives each kind a bit, in the same order.
      const bool is_dense = (layer.kinds & TAGLINE_DENSE) != 0;
      const auto bit = static_cast<unsigned>(is_dense ? Kind::dense : kind);
      layers.push_back({name, Layer::Kind(std::countr_zero(bit)), layer.view.empty()});
    }
  }

  template <class Input>
  std::vector<std::shared_ptr<const Document::Packed>> label(std::span<const Input> given,
                                                             std::uint64_t first) const {
    core::Documents documents = read_batch(given, first, inputs);
    return Document::Packed::pack(documents, labeller.label(documents), shown);
  }

  template <class Input>
  std::vector<Document> label_all(std::span<const Input> documents, std::uint64_t before) const {
    const std::vector<Indices> parts = split_into_batches(documents);
    std::vector<std::vector<std::shared_ptr<const Document::Packed>>> batches(
        2 * session.context.workers().size());
    std::vector<std::size_t> numbers(batches.size());  // of the part in each slot
    std::size_t next = 0;
    std::vector<Document> results;
    results.reserve(documents.size());

    core::Workers::Steps steps;
    steps.read = [&](std::size_t slot) { return (numbers[slot] = next++) < parts.size(); };
    steps.work = [&](std::size_t slot) {
      const Indices part = parts[numbers[slot]];
      batches[slot] = label(documents.subspan(part.first(), part.size()), before + part.first());
    };
    steps.write = [&](std::size_t slot) {
      for (auto& packed : batches[slot]) results.push_back(Document(std::move(packed)));
      session.context.progress({"labelling", results.size(), documents.size()});
    };
    session.context.workers().run_in_order(batches.size(), steps);
    return results;
  }

  core::Session session;
  core::Model model;
  ShownLayers shown;
  core::Names inputs;  // that those layers need, besides the words
  core::Labeller labeller;
  std::vector<Layer> layers;
};

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::open(const std::string& path, const Options& options) {
  const auto read = [&](const core::Session& session) { return session.open(path); };
  return Model(with_public_errors([&] { return std::make_shared<State>(options, read); }));
}

Model Model::from_bytes(std::string_view bytes, const Options& options) {
  const auto read = [&](const core::Session& session) {
    return session.open(core::aligned_copy({bytes}));
  };
  return Model(with_public_errors([&] { return std::make_shared<State>(options, read); }));
}

std::string Model::bytes() const {
  std::string all;
  with_public_errors(
      [&] { state_->model.file().write([&](std::string_view piece) { all += piece; }); });
  return all;
}

const std::vector<Layer>& Model::layers() const { return state_->layers; }

const std::vector<std::string>& Model::inputs() const { return state_->inputs; }

std::vector<std::string> Model::plugin_libraries() const {
  core::Names paths;
  for (const core::PipelineStage& stage : state_->model.pipeline().stages()) {
    if (!stage.hosted->plugin().language().empty()) continue;
    const std::string& path = stage.hosted->plugin().path();
    if (core::folder_of(path) != core::builtin_plugin_folder() && !core::contains(paths, path)) {
      paths.push_back(path);
    }
  }
  return paths;
}

Document Model::label(std::string_view text) const {
  const std::string own(text);
  return Document(with_public_errors([&] { return state_->label<std::string>({&own, 1}, 0)[0]; }));
}

Document Model::label(const Tokenized& document) const {
  return Document(
      with_public_errors([&] { return state_->label<Tokenized>({&document, 1}, 0)[0]; }));
}

std::vector<Document> Model::label_all(const std::vector<std::string>& texts,
                                       std::uint64_t before) const {
  return with_public_errors([&] { return state_->label_all<std::string>(texts, before); });
}

std::vector<Document> Model::label_all(const std::vector<Tokenized>& documents,
                                       std::uint64_t before) const {
  return with_public_errors([&] { return state_->label_all<Tokenized>(documents, before); });
}

std::map<std::string, Score> Model::evaluate(const TestData& data) const {
  return with_public_errors([&] {
    core::TestData test{.split = split_named(data.split)};
    if (!data.file.empty()) test.file = data.file;
    if (!data.columns.empty()) test.columns = data.columns;
    std::map<std::string, Score> scores;
    for (const core::Score& found : state_->session.evaluate(state_->model, test)) {
      Score& score = scores[found.target.layer] = {found.diagnostics.text};
      for (const auto& [path, value] : found.diagnostics.numbers) score.numbers[path] = value;
    }
    return scores;
  });
}

void train(const std::string& pipeline, const std::string& model, const Options& options) {
  with_public_errors([&] { session_of(options).train(pipeline, model); });
}

std::string pipeline_folder() { return with_public_errors(core::recipe_folder); }

std::string version() { return core::tagline_version(); }

}  // namespace tagline::runner
