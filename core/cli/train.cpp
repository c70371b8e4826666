#include "core/cli/flags.hpp"

namespace tagline::cli {
namespace {

void train(const Arguments& arguments) {
  const Session session(arguments);
  const std::string output = *arguments.find("output");
  const auto size = session.train(arguments.operands()[0], output);
  session.context.note(fmt::format("wrote {} ({})", output, describe_size(size)));
}

}  // namespace

Command train_command() {
  const Flag output = required_output_flag("MODEL", "The model file to write");
  return {"train",
          {"PIPELINE"},
          "Train every stage and write one model file",
          with_common_flags({{output, set_flag()}}),
          {"tagline train pipelines/starter.yaml -o starter.tagline",
           "tagline train pipelines/ner.yaml -o my.tagline --set 'data.main={train: my.txt, "
           "columns: [word, ner]}'"},
          train};
}

}  // namespace tagline::cli
