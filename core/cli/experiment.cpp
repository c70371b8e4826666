#include <filesystem>

#include "core/cli/flags.hpp"
#include "core/config/yaml.hpp"
#include "core/experiment/lock.hpp"
#include "core/report/page.hpp"
#include "core/report/tables.hpp"

namespace tagline::cli {
namespace {

namespace lab = core::experiment;
namespace report = core::report;

constexpr int exact_decimals = 6;
constexpr int printed_decimals = 4;

void save_results(const lab::Results& results, const std::string& folder) {
  core::write_file(folder + "/results.csv", to_csv(report::results_table(results, exact_decimals)));
  const report::Table printed = report::results_table(results, printed_decimals);
  core::write_file(folder + "/results.md", to_markdown(printed));
  core::write_file(folder + "/results.tex", to_latex(printed));
  core::write_file(folder + "/curves.csv", to_csv(report::curves_table(results, exact_decimals)));
  core::write_file(folder + "/grid.csv", to_csv(report::grid_table(results, exact_decimals)));
  core::write_file(folder + "/timings.csv", to_csv(report::timings_table(results)));
  core::write_file(folder + "/report.html", report::to_page(results));
}

core::Node read_file(const std::string& path, const std::string& folder, const Session& session) {
  std::error_code missing;
  if (std::filesystem::equivalent(path, folder + "/lock.yaml", missing)) {
    throw UsageError("{} would be overwritten; repeat it into another folder", path);
  }
  core::Node file = core::read_yaml(path);
  if (lab::is_lock(file) && !session.overrides.empty()) {
    throw UsageError("a lock is repeated as it is; use --set on the experiment file");
  }
  for (const core::Override& change : session.overrides) apply(change, file);
  return file;
}

void check_repeat(const core::Node& lock, const Names& lines, const Names& software,
                  const core::Context& context) {
  const Names differences = lab::compare_results(lock, lines);
  if (differences.empty()) {
    context.note("results.csv is the same as the lock's");
    return;
  }
  throw lock.at("lock").at("results").key_place.failure(
      "results.csv differs from the lock's:\n  {}\n{}", core::join(differences, "\n  "),
      software.empty() ? "The files, versions, plugins and SIMD target are the same."
                       : "What else differs:\n  " + core::join(software, "\n  "));
}

void experiment(const Arguments& arguments) {
  const Session session(arguments);
  const core::Context& context = session.context;
  const std::string folder = *arguments.find("output");
  const core::Node file = read_file(arguments.operands()[0], folder, session);
  const bool is_repeat = lab::is_lock(file);
  const lab::Experiment plan =
      (is_repeat ? lab::read_lock : lab::parse_experiment)(file, session.plugins, context);
  const lab::Provenance provenance(plan, session.plugins);
  const Names software = is_repeat ? lab::compare_software(file, provenance) : Names{};
  for (const auto& difference : software) context.warn(difference);

  lab::create_folder(folder);
  core::OutputFile::check(folder + "/results.csv");
  lab::Cache cache(arguments.find("cache").value_or(folder + "/cache"));
  const lab::Results results = lab::run(plan, provenance, cache, session.plugins, context);

  const Names lines = csv_lines(report::results_table(results, exact_decimals));
  save_results(results, folder);
  core::write_file(folder + "/lock.yaml",
                   lab::write_lock(plan, provenance, lines, session.plugins, folder));
  context.note(fmt::format("wrote results.csv, report.html and lock.yaml in {}", folder));
  print(to_terminal(report::results_table(results, printed_decimals)));
  if (is_repeat) check_repeat(file, lines, software, context);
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
