// The commands that show, start and test plugins.
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/cli/manual.hpp"
#include "core/host/options.hpp"
#include "core/plugin_tools/conformance/suite.hpp"
#include "core/plugin_tools/scaffold/scaffold.hpp"

namespace tagline::cli {
namespace {

void list_plugins(const Arguments& arguments) {
  const Session session(arguments);
  if (arguments.has("markdown")) {
    if (arguments.has("json")) throw UsageError("give --json or --markdown, not both");
    print(stage_reference(session.plugins));
    return;
  }
  Json json;
  std::string text;
  for (const core::Plugin* plugin : session.plugins.all()) {
    text +=
        fmt::format("{:<16} {:<6} {}\n", plugin->name(), plugin->version(), plugin->raw().summary);
    json.set({plugin->name(), "version"}, plugin->version());
    json.set({plugin->name(), "summary"}, plugin->raw().summary);
    json.set({plugin->name(), "library"}, plugin->path());
  }
  print(arguments.has("json") ? json.text() : text);
}

void describe_plugin(const Arguments& arguments) {
  const Session session(arguments);
  const std::string& name = arguments.operands()[0];
  const core::Plugin* plugin = session.plugins.find(name);
  if (plugin == nullptr) {
    throw core::Failure("there is no plugin '{}'{}", name,
                        core::suggest(name, session.plugins.names()));
  }
  Json json;
  json.set({"name"}, name);
  json.set({"version"}, plugin->version());
  json.set({"summary"}, plugin->raw().summary);
  json.set({"library"}, plugin->path());
  json.set({"options"}, core::Node::map());
  std::string text = fmt::format("{} {}: {}\nLibrary: {}\n\nOptions:\n", name, plugin->version(),
                                 plugin->raw().summary, plugin->path());
  for (const tagline_option* option : core::stage_keys(*plugin)) {
    std::string notes = core::describe_type(*option);
    json.set({"options", option->name, "type"}, notes);
    json.set({"options", option->name, "help"}, option->help);
    const bool is_required = (option->flags & TAGLINE_OPTION_REQUIRED) != 0;
    const bool is_run_time = (option->flags & TAGLINE_OPTION_RUN_TIME) != 0;
    json.set_boolean({"options", option->name, "required"}, is_required);
    json.set_boolean({"options", option->name, "run_time"}, is_run_time);
    if (is_required) notes += ", required";
    if (option->default_value != nullptr) {
      notes += fmt::format(", default {}", option->default_value);
      json.set({"options", option->name, "default"}, core::default_of(*plugin, *option));
    }
    if (is_run_time) notes += ", run-time";
    text += fmt::format("  {} ({})\n      {}\n", option->name, notes, option->help);
  }
  print(arguments.has("json") ? json.text() : text);
}

void new_plugin(const Arguments& arguments) {
  const Session session(arguments);
  const std::string& name = arguments.operands()[0];
  const std::string kind = arguments.find("kind").value_or("feature");
  print(core::scaffold_plugin(name, kind, *arguments.find("output"), session.plugins));
}

constexpr std::uint32_t default_seconds = 30;

// It has no Session, which would load plugins into this process.
void check_library(const Arguments& arguments) {
  const core::Trial trial{
      arguments.operands()[0], overrides_of(arguments),
      std::chrono::seconds(arguments.number("time-limit", 1).value_or(default_seconds))};
  Json json;
  Names failures;
  core::check_plugin(trial, [&](const core::Verdict& verdict) {
    const auto& [check, has_passed, detail] = verdict;
    if (!has_passed) failures.push_back(fmt::format("{}: {}", check, detail));
    json.set_boolean({check, "passed"}, has_passed);
    json.set({check, "detail"}, detail);
    if (arguments.has("json")) return;
    print(fmt::format("{:<5} {}{}\n", has_passed ? "ok" : "FAIL", check,
                      has_passed && !detail.empty() ? " (" + detail + ")" : ""));
  });
  if (arguments.has("json")) print(json.text());
  if (!failures.empty()) throw core::Failure(core::join(failures, "\n"));
}

}  // namespace

std::vector<Command> plugin_commands() {
  const Flag markdown{"markdown", "", "Print a reference of their layers and options"};
  const Flag output = required_output_flag("DIR", "The folder of the new project");
  const Flag kind{
      "kind", "KIND", "What the plugin is (default: feature)", {"feature", "stage", "model"}};
  const Flag set = set_flag("Give one of the plugin's options a YAML value", "NAME=VALUE");
  const Flag limit{"time-limit", "SECONDS",
                   fmt::format("How long each check may take (default: {})", default_seconds)};
  return {{"plugin list",
           {},
           "List the plugins that can be used",
           with_common_flags({{json_flag(), markdown}}),
           {"tagline plugin list --plugin-path build/plugins"},
           list_plugins},
          {"plugin describe",
           {"NAME"},
           "Show a plugin's options",
           with_common_flags({{json_flag()}}),
           {"tagline plugin describe my-feature --plugin-path build/plugins"},
           describe_plugin,
           "plugin list"},
          {"plugin new",
           {"NAME"},
           "Start a plugin's project, with a test and a pipeline",
           with_common_flags({{output, kind}}),
           {"tagline plugin new my-feature -o my-feature",
            "tagline plugin new my-tagger -o my-tagger --kind model"},
           new_plugin},
          {"plugin check",
           {"LIBRARY"},
           "Test that a plugin keeps the rules of the ABI",
           with_common_flags({{set, limit, json_flag()}}),
           {"tagline plugin check build/plugins/my-feature.so --set suffix=ji"},
           check_library},
          plugin_schema_command()};
}

}  // namespace tagline::cli
