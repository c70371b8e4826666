#include "core/cli/flags.hpp"

namespace tagline::cli {
namespace {

void train(const Arguments& arguments) {
  const PipelineSession session(arguments);
  const std::string output = *arguments.find("output");
  const auto size = session.train(arguments.operands()[0], output);
  session.context.note(fmt::format("wrote {} ({})", output, describe_size(size)));
}

}  // namespace

Command train_command() {
  const Flag output = required_output_flag("MODEL", "The model file to write");
  return {
      "train",
      {"PIPELINE"},
      "Train a pipeline file, or a ready recipe, and write one model file",
      with_common_flags({{output}, pipeline_flags()}),
      {"tagline train starter -o starter.tagline", "tagline train ner --train my.txt -o my.tagline",
       "tagline train my.yaml -o my.tagline --set seed=2"},
      train};
}

}  // namespace tagline::cli
