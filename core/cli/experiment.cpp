#include "core/cli/flags.hpp"
#include "core/report/folder.hpp"
#include "core/report/tables.hpp"

namespace tagline::cli {
namespace {

namespace report = core::report;

void show_results(const core::experiment::Results& results,
                  const std::vector<report::Winner>& winners) {
  print(to_terminal(report::results_table(results, report::printed_decimals)));
  for (const auto& [arm, trial, path] : winners) {
    const auto& [layer, metric, score] = trial->verdict;
    print(
        fmt::format("\nBest on dev for {} on {}: {} ({} {} {:.4f})\n  tagline train {} -o MODEL\n",
                    arm->variant, arm->corpus, trial->setting, layer, metric, score, path));
  }
}

void experiment(const Arguments& arguments) {
  const Session session(arguments);
  const std::string folder = *arguments.find("output");
  report::run_into_folder({arguments.operands()[0], session.overrides, folder,
                           arguments.find("cache").value_or(folder + "/cache")},
                          session.plugins, session.context, show_results);
}

}  // namespace

Command experiment_command() {
  const Flag output = required_output_flag("DIR", "The folder to write the results in");
  const Flag cache{"cache", "DIR", "Where to keep trained stages (default: cache in the output)"};
  const Flag set = set_flag("Replace a key of the experiment with a YAML value");
  return {"experiment",
          {"FILE"},
          "Compare variants of a pipeline, or repeat a comparison from its lock",
          with_common_flags({{output, cache, set}}),
          {"tagline experiment pipelines/experiments/starter.yaml -o results",
           "tagline experiment results/lock.yaml -o again"},
          experiment};
}

}  // namespace tagline::cli
