#include <algorithm>
#include <array>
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

// A file of the folder.
struct ResultFile {
  std::string_view name;
  std::string (*text_of)(const lab::Results&);
  bool (*is_own)(std::string_view text);  // whether an earlier run wrote it
};

bool is_own_csv(std::string_view text) { return text.starts_with("variant,corpus,"); }

// Notes that someone has added to a table make it theirs.
bool is_own_markdown(std::string_view text) {
  return text.starts_with("| variant ") &&
         std::ranges::all_of(core::split(text, '\n'),
                             [](const auto& line) { return line.empty() || line[0] == '|'; });
}

bool is_own_latex(std::string_view text) {
  return text.starts_with("% Needs \\usepackage{booktabs}.\n\\begin{tabular}");
}

bool is_own_page(std::string_view text) {
  return text.find("</style>\n</head>\n<body>\n<header><h1 dir=\"auto\">") != text.npos;
}

bool is_own_lock(std::string_view text) { return text.starts_with(lab::lock_heading); }

constexpr auto result_files = std::to_array<ResultFile>({
    {"results.csv",
     [](const auto& all) { return to_csv(report::results_table(all, exact_decimals)); },
     is_own_csv},
    {"results.md",
     [](const auto& all) { return to_markdown(report::results_table(all, printed_decimals)); },
     is_own_markdown},
    {"results.tex",
     [](const auto& all) { return to_latex(report::results_table(all, printed_decimals)); },
     is_own_latex},
    {"curves.csv",
     [](const auto& all) { return to_csv(report::curves_table(all, exact_decimals)); }, is_own_csv},
    {"grid.csv", [](const auto& all) { return to_csv(report::grid_table(all, exact_decimals)); },
     is_own_csv},
    {"timings.csv", [](const auto& all) { return to_csv(report::timings_table(all)); }, is_own_csv},
    {"report.html", report::to_page, is_own_page},
});

void check_folder(const std::string& folder) {
  const auto check = [&](std::string_view name, bool (*is_own)(std::string_view)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    core::refuse_to_destroy(path, "as an experiment writes it", is_own);
    core::OutputFile::check(path);
  };
  for (const ResultFile& file : result_files) check(file.name, file.is_own);
  check("lock.yaml", is_own_lock);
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
  check_folder(folder);
  lab::Cache cache(arguments.find("cache").value_or(folder + "/cache"));
  const lab::Results results = lab::run(plan, provenance, cache, session.plugins, context);

  const Names lines = csv_lines(report::results_table(results, exact_decimals));
  for (const ResultFile& each : result_files) {
    core::write_file(fmt::format("{}/{}", folder, each.name), each.text_of(results));
  }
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
