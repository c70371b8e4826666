#include <algorithm>
#include <bit>
#include <utility>

#include "core/api/errors.hpp"
#include "core/api/label_files.hpp"
#include "core/api/model_state.hpp"
#include "core/base/installation.hpp"
#include "core/pipeline/stream.hpp"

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

core::Session session_of(const Options& options) {
  return {options.threads, listener_of(options), options.plugin_paths,
          core::transformed(options.overrides, core::parse_override), options.provider};
}

core::TestData test_data_of(const TestData& data) {
  core::TestData test{.split = split_named(data.split)};
  if (!data.file.empty()) test.file = data.file;
  if (!data.columns.empty()) test.columns = data.columns;
  return test;
}

Model::State::State(const Options& options,
                    const std::function<core::Model(const core::Session&)>& open)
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
  return with_public_errors([&] { return state_->label_one(std::string(text)); });
}

Document Model::label(const Tokenized& document) const {
  return with_public_errors([&] { return state_->label_one(document); });
}

std::vector<Document> Model::label_all(const std::vector<std::string>& texts,
                                       std::uint64_t before) const {
  return with_public_errors([&] { return state_->label_all<std::string>(texts, before); });
}

std::vector<Document> Model::label_all(const std::vector<Tokenized>& documents,
                                       std::uint64_t before) const {
  return with_public_errors([&] { return state_->label_all<Tokenized>(documents, before); });
}

std::string Model::label_records(std::string_view json) const {
  return with_public_errors([&] {
    const core::Pipeline& pipeline = state_->model.pipeline();
    const std::size_t start = json.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    const bool is_array = start != std::string_view::npos && json[start] == '[';
    core::WriteOptions output{.format = is_array ? core::Format::json : core::Format::jsonl};
    core::show_layers(pipeline, core::transformed(*state_->shown, &core::ShownLayer::name),
                      core::Format::jsonl, output);
    const auto writer = core::make_writer(output, {});
    const auto reader = core::open_reader("input",
                                          {.format = core::Format::json,
                                           .columns = state_->inputs,
                                           .inputs = state_->inputs,
                                           .content = json,
                                           .keeps_every_record = true},
                                          {});
    const auto next = [&] {
      try {
        return reader->next();
      } catch (const core::Failure& failure) {
        throw InputError(core::printable(failure.what()));
      }
    };
    std::string out = writer->header();
    for (bool is_first = true; auto documents = next(); is_first = false) {
      if (!is_first) out += writer->separator();
      core::write_layers(*writer, output.layers, *documents, state_->labeller.label(*documents),
                         out);
    }
    return std::move(out += writer->footer());
  });
}

std::map<std::string, Score> Model::evaluate(const TestData& data) const {
  return with_public_errors([&] {
    std::map<std::string, Score> scores;
    for (const core::Score& found : state_->session.evaluate(state_->model, test_data_of(data))) {
      Score& score = scores[found.target.layer] = {found.diagnostics.text};
      for (const auto& [path, value] : found.diagnostics.numbers) score.numbers[path] = value;
    }
    return scores;
  });
}

std::string pipeline_folder() { return with_public_errors(core::recipe_folder); }

std::string version() { return core::tagline_version(); }

}  // namespace tagline::runner
