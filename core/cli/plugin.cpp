// The commands that show, start and test plugins.
#include <algorithm>
#include <filesystem>

#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/cli/manual/manual.hpp"
#include "core/host/options.hpp"
#include "core/plugin_tools/conformance/isolate.hpp"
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

const core::Plugin& plugin_named(const std::string& name, const core::Plugins& plugins) {
  if (const core::Plugin* plugin = plugins.find(name)) return *plugin;
  const std::string hint = plugins.near_miss(name);
  throw core::Failure("there is no plugin '{}'{}", name,
                      hint.empty() ? plugins.way_to_add({}) : hint);
}

void describe_plugin(const Arguments& arguments) {
  const Session session(arguments);
  const std::string& name = arguments.operands()[0];
  const core::Plugin* plugin = &plugin_named(name, session.plugins);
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
  const std::string language = arguments.find("language").value_or("c++");
  print(core::scaffold_plugin(name, kind, language, *arguments.find("output"), session.plugins));
}

constexpr std::uint32_t default_seconds = 30;

// A library, the plugins of a source file, or the plugin of a name.
std::vector<core::Plugin> open_operand(const Arguments& arguments) {
  const std::string& operand = arguments.operands()[0];
  if (core::is_source_file(operand)) {
    if (!arguments.provider()) {
      throw core::Failure("{}: this program cannot run Python; {}", operand,
                          core::use_python_command);
    }
    return core::transformed(arguments.provider()->open(operand),
                             [](const auto& provided) { return core::Plugin(provided); });
  }
  std::error_code missing;
  if (operand.find_first_of("/.") != std::string::npos ||
      std::filesystem::is_regular_file(operand, missing)) {
    return {core::Plugin(operand)};
  }
  const core::Plugins plugins(
      arguments.all("plugin-path"), [](const std::string&) {}, arguments.provider());
  return {plugin_named(operand, plugins)};
}

// For each plugin of a source file, its name and then those of its options.
std::vector<Names> outlines(const Arguments& arguments, std::chrono::seconds limit) {
  const auto outline = [&] {
    std::string lines;
    for (const core::Plugin& plugin : open_operand(arguments)) {
      const Names options = core::transformed(
          plugin.options(), [](auto* option) { return std::string(option->name); });
      lines += fmt::format("{}{} {}", lines.empty() ? "" : "\n", plugin.name(),
                           core::join(options, " "));
    }
    return lines;
  };
  return core::transformed(core::split(core::isolate(outline, limit), '\n'),
                           [](const std::string& line) { return core::split(line, ' '); });
}

// Each with what comes before the names of its checks. None is opened in this process.
std::vector<std::pair<std::string, core::Trial>> trials_of(const Arguments& arguments) {
  const std::chrono::seconds limit(arguments.number("time-limit", 1).value_or(default_seconds));
  const auto trial = [&](std::size_t i) {
    return core::Trial{[&arguments, i] { return open_operand(arguments).at(i); },
                       overrides_of(arguments), limit};
  };
  if (!core::is_source_file(arguments.operands()[0])) return {{"", trial(0)}};
  const std::vector<Names> plugins = outlines(arguments, limit);
  std::vector<std::pair<std::string, core::Trial>> trials;
  for (const Names& plugin : plugins) {
    trials.emplace_back(plugins.size() > 1 ? plugin[0] + ": " : "", trial(trials.size()));
    // An option goes to those that have it; if none has, to all, so that it is refused.
    std::erase_if(trials.back().second.options, [&](const core::Override& change) {
      const auto has = [&](const Names& one) {
        return std::count(one.begin() + 1, one.end(), change.path[0]) > 0;
      };
      return !has(plugin) && std::ranges::any_of(plugins, has);
    });
  }
  return trials;
}

// It has no Session, which would load plugins into this process.
void check_plugins(const Arguments& arguments) {
  Json json;
  Names failures;
  const auto report = [&](const std::string& prefix, const core::Verdict& verdict) {
    const auto& [name, has_passed, detail] = verdict;
    const std::string check = prefix + name;
    if (!has_passed) failures.push_back(fmt::format("{}: {}", check, detail));
    json.set_boolean({check, "passed"}, has_passed);
    json.set({check, "detail"}, detail);
    if (arguments.has("json")) return;
    print(fmt::format("{:<5} {}{}\n", has_passed ? "ok" : "FAIL", check,
                      has_passed && !detail.empty() ? " (" + detail + ")" : ""));
  };
  for (const auto& [prefix, trial] : trials_of(arguments)) {
    core::check_plugin(trial, std::bind_front(report, prefix));
  }
  if (arguments.has("json")) print(json.text());
  if (!failures.empty()) throw core::Failure(core::join(failures, "\n"));
}

}  // namespace

std::vector<Command> plugin_commands() {
  const Flag markdown{"markdown", "", "Print a reference of their layers and options"};
  const Flag output = required_output_flag("DIR", "The folder of the new project");
  const Flag kind{
      "kind", "KIND", "What the plugin is (default: feature)", {"feature", "stage", "model"}};
  const Flag language{
      "language", "LANGUAGE", "What it is written in (default: c++)", {"c++", "python"}};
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
           with_common_flags({{output, kind, language}}),
           {"tagline plugin new my-feature -o my-feature --language python",
            "tagline plugin new my-tagger -o my-tagger --kind model"},
           new_plugin},
          {"plugin check",
           {"PLUGIN"},
           "Test that a plugin, by name or file, keeps the rules",
           with_common_flags({{set, limit, json_flag()}}),
           {"tagline plugin check build/plugins/my-feature.so --set suffix=ji",
            "tagline plugin check my_features.py"},
           check_plugins},
          plugin_schema_command()};
}

}  // namespace tagline::cli
