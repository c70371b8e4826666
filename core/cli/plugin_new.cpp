#include "core/cli/flags.hpp"
#include "core/plugin_tools/scaffold/scaffold.hpp"

namespace tagline::cli {
namespace {

void new_plugin(const Arguments& arguments) {
  const Session session(arguments);
  const std::string& name = arguments.operands()[0];
  const std::string kind = arguments.find("kind").value_or("feature");
  print(core::scaffold_plugin(name, kind, *arguments.find("output"), session.plugins));
}

}  // namespace

Command plugin_new_command() {
  const Flag output = required_output_flag("DIR", "The folder of the new project");
  const Flag kind{
      "kind", "KIND", "What the plugin is (default: feature)", {"feature", "stage", "model"}};
  return {"plugin new",
          {"NAME"},
          "Start a plugin's project, with a test and a pipeline",
          with_common_flags({{output, kind}}),
          {"tagline plugin new my-feature -o my-feature",
           "tagline plugin new my-tagger -o my-tagger --kind model"},
          new_plugin};
}

}  // namespace tagline::cli
