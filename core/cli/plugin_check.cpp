#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/plugin_tools/conformance/suite.hpp"

namespace tagline::cli {
namespace {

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

Command plugin_check_command() {
  const Flag set{.name = "set",
                 .value = "NAME=VALUE",
                 .help = "Give one of the plugin's options a YAML value; repeatable",
                 .repeats = true};
  const Flag limit{"time-limit", "SECONDS",
                   fmt::format("How long each check may take (default: {})", default_seconds)};
  return {"plugin check",
          {"LIBRARY"},
          "Test that a plugin keeps the rules of the ABI",
          with_common_flags({{set, limit, json_flag()}}),
          {"tagline plugin check build/plugins/my-feature.so --set suffix=ji"},
          check_library};
}

}  // namespace tagline::cli
