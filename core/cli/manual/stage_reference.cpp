
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "core/cli/manual/manual.hpp"
#include "core/plugin_tools/conformance/sample_stage.hpp"

namespace tagline::cli {
namespace {

constexpr std::string_view introduction = R"(# Stages

Every plugin that `use:` can name, with the layers that it writes and its options. `STAGE` stands
for the stage's own name. A run-time option can be changed on a trained model, with `--set`.

This page is generated from the plugins' declarations:
`tagline plugin list --markdown > docs/reference/stages.md`.

| Plugin | What it does |
|---|---|
)";

std::string cell(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(text, "|", "\\|"), "<", "&lt;");
}

std::string type_of(const tagline_option& option) {
  std::string text = core::describe_type(option);
  if (option.minimum != option.maximum) {
    text += std::isinf(option.maximum) ? fmt::format(", at least {}", option.minimum)
                                       : fmt::format(", {} to {}", option.minimum, option.maximum);
  }
  return (option.flags & TAGLINE_OPTION_RUN_TIME) != 0 ? text + ", run-time" : text;
}

std::string option_table(const core::Plugin& plugin) {
  std::string rows;
  for (const tagline_option* option : core::stage_keys(plugin)) {
    std::string fallback = (option->flags & TAGLINE_OPTION_REQUIRED) != 0 ? "required" : "";
    if (option->default_value != nullptr) fallback = fmt::format("`{}`", option->default_value);
    rows += fmt::format("| `{}` | {} | {} | {} |\n", option->name, cell(type_of(*option)),
                        cell(fallback), cell(option->help));
  }
  if (rows.empty()) return "";
  return "\n| Option | Type | Default | Meaning |\n|---|---|---|---|\n" + rows;
}

// Only a stage declares layers, so this makes one; a plugin that refuses has none shown.
std::string written_layers(const core::Plugin& plugin) try {
  std::vector<core::Override> files;  // making a stage reads none, so any will do
  for (const tagline_option* option : plugin.options()) {
    if (option->type != TAGLINE_TYPE_PATH || (option->flags & TAGLINE_OPTION_REQUIRED) == 0)
      continue;
    files.push_back({{option->name}, core::Node::scalar("/dev/null")});
  }
  core::StageSetup setup = core::sample_stage(plugin, files).setup;
  if (plugin.tokenizer() == nullptr) setup.name = "STAGE";
  const core::HostedStage stage(plugin, setup, core::Context());
  std::string items;
  for (const core::Port& port : stage.ports()) {
    items += fmt::format("- `{}`: {}{}\n", port.layer, core::name_of(port.kind),
                         port.rows == TAGLINE_ROWS_OF_NEW_VIEW  ? ", on a view of its own"
                         : port.rows == TAGLINE_ROWS_OF_SYMBOLS ? ", of the word alone"
                                                                : "");
  }
  return items.empty() ? "" : "\nIt writes:\n\n" + items;
} catch (const core::Failure&) {
  return "";
}

}  // namespace

std::string stage_reference(const core::Plugins& plugins) {
  std::string contents;
  std::string sections;
  for (const core::Plugin* plugin : plugins.all()) {
    std::string summary = plugin->raw().summary;
    if (summary.ends_with('.')) summary.pop_back();
    contents += fmt::format("| [`{0}`](#{0}) | {1} |\n", plugin->name(), cell(summary));
    sections += fmt::format("\n## {}\n\n{}.\n{}{}", plugin->name(), summary,
                            written_layers(*plugin), option_table(*plugin));
  }
  return fmt::format("{}{}{}", introduction, contents, sections);
}

}  // namespace tagline::cli
