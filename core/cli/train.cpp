// The commands that take a pipeline file: train, and check.
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/model/training.hpp"

namespace tagline::cli {
namespace {

void train(const Arguments& arguments) {
  const Session session(arguments);
  const std::string output = *arguments.find("output");
  const auto size = core::train_to_file(arguments.operands()[0], session.overrides, output,
                                        session.plugins, session.context);
  session.context.note(fmt::format("wrote {} ({})", output, describe_size(size)));
}

void check(const Arguments& arguments) {
  const Session session(arguments);
  const core::Pipeline pipeline(core::read_pipeline(arguments.operands()[0], session.overrides),
                                session.plugins, session.context);
  const core::Corpora corpora = core::load_corpora(pipeline, session.context);

  std::string text = "Stages, in the order they run:\n";
  Json json;
  for (const std::size_t index : pipeline.wiring().order()) {
    const core::PipelineStage& stage = pipeline.stages()[index];
    Names reads;
    for (const core::Read& read : stage.hosted->reads()) {
      if (read.layer != stage.name() && pipeline.wiring().find(read.layer) != nullptr &&
          !core::contains(reads, read.layer)) {
        reads.push_back(read.layer);
      }
    }
    text += fmt::format("  {} ({})", stage.name(), stage.hosted->plugin().name());
    if (stage.learn) text += fmt::format(", learns {}.{}", stage.learn->data, stage.learn->column);
    text += reads.empty() ? "\n" : fmt::format(", reads {}\n", core::join(reads, " "));
    json.set({"stages", stage.name(), "plugin"}, stage.hosted->plugin().name());
    json.set({"stages", stage.name(), "reads"}, core::Node::list(reads));
  }
  for (const auto& [name, corpus] : corpora) {
    text += fmt::format("\nData '{}':\n", name);
    for (const auto& [split, dataset] : corpus.splits) {
      const View view = dataset.view();
      text += fmt::format("  {}: {} sentences, {} tokens\n", name_of(split),
                          view.sequences().size(), view.unit_count());
      json.set({"data", name, name_of(split), "sentences"}, view.sequences().size());
      json.set({"data", name, name_of(split), "tokens"}, view.unit_count());
    }
  }
  print(arguments.has("json") ? json.text() : text);
}

}  // namespace

Command train_command() {
  const Flag output{.name = "output",
                    .value = "MODEL",
                    .help = "The model file to write",
                    .letter = 'o',
                    .required = true};
  return {"train",
          {"PIPELINE"},
          "Train every stage and write one model file",
          with_common_flags({{output, set_flag()}}),
          {"tagline train pipelines/starter.yaml -o starter.tagline",
           "tagline train pipelines/ner.yaml -o my.tagline --set 'data.main={train: my.txt, "
           "columns: [word, ner]}'"},
          train};
}

Command check_command() {
  return {"check",
          {"PIPELINE"},
          "Check the wiring and the data without training",
          with_common_flags({{set_flag(), json_flag()}}),
          {"tagline check pipelines/starter.yaml"},
          check};
}

}  // namespace tagline::cli
