#include "core/base/output_file.hpp"
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/config/yaml.hpp"
#include "core/model/feature_names.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::cli {
namespace {

using core::PipelineStage;

std::vector<const PipelineStage*> chosen_stages(const Arguments& arguments,
                                                const core::Pipeline& pipeline) {
  const auto only = arguments.find("stage");
  std::vector<const PipelineStage*> stages;
  Names names;
  for (const std::size_t index : pipeline.wiring().order()) {
    const PipelineStage& stage = pipeline.stages()[index];
    names.push_back(stage.name());
    if (!only || only == stage.name()) stages.push_back(&stage);
  }
  if (stages.empty()) {
    throw UsageError("--stage: the model has no stage '{}'{}", *only, core::suggest(*only, names));
  }
  return stages;
}

std::string describe_provenance(const core::Model& model, const core::Node& settings) {
  const core::Node& manifest = model.manifest();
  std::string text =
      fmt::format("{} by tagline {} with ICU {}; language {}, seed {}\n",
                  manifest.at("data").items.empty() ? "Put together" : "Trained",
                  manifest.at("tagline").as_text(), manifest.at("icu").as_text(),
                  manifest.at("pipeline").at("language").as_text(), model.pipeline().seed());
  for (const core::Node& data : manifest.at("data").as_map()) {
    const core::Node& entry = settings.at("data").at(data.key);
    const core::Node* files = entry.find("train");
    text += fmt::format("Data '{}': {}\n  {} sentences, {} tokens; {}\n", data.key,
                        files != nullptr ? core::join(files->as_names())
                                         : "the corpus " + entry.at("corpus").as_text(),
                        data.at("sentences").as_text(), data.at("tokens").as_text(),
                        core::join(data.at("checksums").as_names()));
    if (const core::Node* taught = data.find("taught_sentences")) {
      text += fmt::format("  {} of those sentences are other text, labelled by a teacher\n",
                          taught->as_text());
    }
  }
  return text;
}

void describe_model(const Arguments& arguments, const core::Model& model, std::uint32_t top,
                    const Session& session) {
  std::vector<core::Inspection> inspections;
  for (const PipelineStage* stage : chosen_stages(arguments, model.pipeline())) {
    inspections.push_back({stage, stage->hosted->inspect(top, session.context)});
  }
  for (const auto& reason : core::name_features(model, inspections, session.context)) {
    session.context.warn(
        "features shown as #HASH have no name, as the model holds no training text: " + reason);
  }
  const core::Node settings = model.located(model.manifest().at("pipeline"), session.plugins);
  Json json;
  for (const char* key : {"tagline", "icu"}) json.set({key}, model.manifest().at(key).as_text());
  json.set({"pipeline"}, settings);
  json.set({"data"}, model.manifest().at("data"));
  std::string table = "\nStages:\n";
  std::string details;
  for (const auto& [stage, diagnostics] : inspections) {
    const core::HostedStage& hosted = *stage->hosted;
    const std::string& version =
        model.manifest().at("stages").at(stage->name()).at("version").as_text();
    const std::size_t size = hosted.blob() ? hosted.blob()->data.bytes.size() : 0;
    std::string row = fmt::format(
        "  {:<14} {:<20} {:>9}  {}", stage->name(), hosted.plugin().name() + " " + version,
        hosted.blob() ? describe_size(size) : "",
        stage->learn    ? fmt::format("learnt {}.{}", stage->learn->data, stage->learn->column)
        : stage->frozen ? "frozen"
                        : "");
    table += row.erase(row.find_last_not_of(' ') + 1) + "\n";

    if (!diagnostics.text.empty())
      details += fmt::format("\n== {} ==\n{}", stage->name(), diagnostics.text);
    json.set({"stages", stage->name(), "plugin"}, hosted.plugin().name());
    json.set({"stages", stage->name(), "version"}, version);
    json.set({"stages", stage->name(), "bytes"}, static_cast<double>(size));
    json.set({"stages", stage->name(), "learnt"}, diagnostics);
  }
  print(arguments.has("json") ? json.text()
                              : describe_provenance(model, settings) + table + details);
}

// Raw text if the model has a tokenizer; else tokens, each with its inputs, as in "the/DT cat/NN".
core::LayerSet read_sentence(const std::string& text, const core::Pipeline& pipeline,
                             const core::Context& context) {
  Names columns = pipeline.inputs();
  std::erase(columns, "word");
  if (pipeline.tokenizer() != nullptr && columns.empty()) {
    core::Documents documents = core::documents_from_texts({text});
    core::StageScratch scratch;
    return core::take_columns(documents, pipeline.tokenizer(), scratch, context);
  }
  columns.insert(columns.begin(), "word");
  std::vector<core::LayerData> data(columns.size());
  for (std::string token : core::split(text, ' ')) {
    if (token.empty()) continue;
    for (std::size_t i = columns.size() - 1; i > 0; --i) {
      const std::size_t slash = token.rfind('/');
      if (slash == std::string::npos) {
        throw UsageError("--explain: this model needs each token as {}", core::join(columns, "/"));
      }
      data[i].symbols.push_back(data[i].dictionary.intern(token.substr(slash + 1)));
      token.erase(slash);
    }
    data[0].symbols.push_back(data[0].dictionary.intern(token));
  }
  const auto length = static_cast<std::uint32_t>(data[0].symbols.size());
  core::LayerSet set{core::seal(core::ViewData{{0, length}, {0, 1}})};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    set.layers[columns[i]] = core::seal(std::move(data[i]), set.root);
  }
  return set;
}

void explain(const Arguments& arguments, const core::Pipeline& pipeline, std::uint32_t top,
             const core::Context& context) {
  const auto stages = chosen_stages(arguments, pipeline);
  const core::LayerSet columns = read_sentence(*arguments.find("explain"), pipeline, context);
  Json json;
  Names sections;
  for (auto next = stages.begin();
       const auto& diagnostics : core::explain(pipeline, stages, columns, top, context)) {
    const PipelineStage* stage = *next++;
    if (diagnostics.text.empty()) continue;
    sections.push_back(fmt::format("== {} ==\n{}", stage->name(), diagnostics.text));
    json.set({stage->name()}, diagnostics);
  }
  if (sections.empty()) throw core::Failure("--explain: no stage has anything to explain");
  print(arguments.has("json") ? json.text() : core::join(sections, "\n"));
}

void inspect(const Arguments& arguments) {
  const Session session(arguments);
  const std::uint32_t top = arguments.number("top", 0).value_or(5);
  if (arguments.has("pipeline") && arguments.has("explain"))
    throw UsageError("give --pipeline or --explain, not both");
  const auto model = session.open(arguments.operands()[0]);
  if (arguments.has("pipeline")) {
    const core::Node settings = model.located(model.pipeline().resolved(), session.plugins);
    Json json;
    json.set({}, settings);
    core::write_file("-", arguments.has("json") ? json.text() : core::to_yaml(settings));
  } else if (arguments.has("explain")) {
    explain(arguments, model.pipeline(), top, session.context);
  } else {
    describe_model(arguments, model, top, session);
  }
}

}  // namespace

Command inspect_command() {
  return {
      "inspect",
      {"MODEL"},
      "Show a model's stages, where it came from and what it learnt",
      with_common_flags({{{"explain", "TEXT", "Show which features decide each label of TEXT"},
                          {"stage", "NAME", "Show only this stage"},
                          {"top", "N", "The length of each list (default: 5)"},
                          {"pipeline", "", "Print the pipeline file, with every default filled in"},
                          json_flag(),
                          set_flag()}}),
      {"tagline inspect starter.tagline --stage pos",
       "tagline inspect starter.tagline --explain 'Maria flew to Lisbon.'"},
      inspect};
}

}  // namespace tagline::cli
