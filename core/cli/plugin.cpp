// The commands that show what plugins declare.
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/cli/stage_reference.hpp"
#include "core/host/options.hpp"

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

}  // namespace

Command plugin_list_command() {
  return {"plugin list",
          {},
          "List the plugins that can be used",
          with_common_flags(
              {{json_flag(), {"markdown", "", "Print a reference of their layers and options"}}}),
          {"tagline plugin list --plugin-path build/plugins"},
          list_plugins};
}

Command plugin_describe_command() {
  return {"plugin describe",
          {"NAME"},
          "Show a plugin's options",
          with_common_flags({{json_flag()}}),
          {"tagline plugin describe my-feature --plugin-path build/plugins"},
          describe_plugin,
          "plugin list"};
}

}  // namespace tagline::cli
