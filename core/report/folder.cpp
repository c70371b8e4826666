#include "core/report/folder.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/base/output_file.hpp"
#include "core/base/printable.hpp"
#include "core/config/yaml.hpp"
#include "core/experiment/lock.hpp"
#include "core/pipeline/paths.hpp"
#include "core/pipeline/pipeline_file.hpp"
#include "core/report/frame.hpp"
#include "core/report/page.hpp"
#include "core/report/tables.hpp"

namespace tagline::core::report {
namespace {

constexpr int exact_decimals = 6;

// A file of the folder.
struct ResultFile {
  std::string_view name;
  std::string (*text_of)(const experiment::Results&);
  bool (*is_own)(std::string_view text);  // whether an earlier run wrote it
};

bool is_own_csv(std::string_view text) { return text.starts_with("variant,corpus,"); }

// Notes that someone has added to a table make it theirs.
bool is_own_markdown(std::string_view text) {
  return text.starts_with("| variant ") &&
         std::ranges::all_of(split(text, '\n'),
                             [](const auto& line) { return line.empty() || line[0] == '|'; });
}

bool is_own_latex(std::string_view text) {
  return text.starts_with("% Needs \\usepackage{booktabs}.\n\\begin{tabular}");
}

bool is_own_lock(std::string_view text) { return text.starts_with(experiment::lock_heading); }

constexpr auto result_files = std::to_array<ResultFile>({
    {"results.csv", [](const auto& all) { return to_csv(results_table(all, exact_decimals)); },
     is_own_csv},
    {"results.md",
     [](const auto& all) { return to_markdown(results_table(all, printed_decimals)); },
     is_own_markdown},
    {"results.tex", [](const auto& all) { return to_latex(results_table(all, printed_decimals)); },
     is_own_latex},
    {"curves.csv", [](const auto& all) { return to_csv(curves_table(all, exact_decimals)); },
     is_own_csv},
    {"grid.csv", [](const auto& all) { return to_csv(grid_table(all, exact_decimals)); },
     is_own_csv},
    {"timings.csv", [](const auto& all) { return to_csv(timings_table(all)); }, is_own_csv},
    {"report.html", to_page, is_own_page},
});

constexpr std::string_view winner_heading = "# The best setting of a grid on development data: ";
bool is_own_winner(std::string_view text) { return text.starts_with(winner_heading); }

// For each arm, the file for the winner of its grid, or "" if it has none.
Names winner_files(const experiment::Experiment& plan) {
  const auto has_grid = [](const experiment::Arm& arm) { return arm.settings.size() > 1; };
  const auto is_all = [&](auto member) {
    return std::ranges::count(plan.arms, plan.arms[0].*member, member) == std::ssize(plan.arms);
  };
  Names names;
  for (const experiment::Arm& arm : plan.arms) {
    std::string name = "best";
    if (std::ranges::count_if(plan.arms, has_grid) > 1) {
      if (!is_all(&experiment::Arm::variant)) name += "-" + arm.variant;
      if (!is_all(&experiment::Arm::corpus)) name += "-" + arm.corpus;
    }
    std::ranges::replace_if(name, [](unsigned char c) { return c == '/' || c <= ' '; }, '-');
    while (contains(names, name + ".yaml")) name += '_';
    names.push_back(has_grid(arm) ? name + ".yaml" : "");
  }
  return names;
}

std::vector<Winner> save_winners(const experiment::Experiment& plan,
                                 const experiment::Results& results, const std::string& folder,
                                 const Plugins& plugins) {
  const Names files = winner_files(plan);
  std::vector<Winner> winners;
  for (std::size_t arm = 0; arm < files.size(); ++arm) {
    if (files[arm].empty()) continue;
    const auto& trials = results.arms[arm].trials;
    const auto best =
        std::ranges::max_element(trials, {}, [](const auto& trial) { return trial.verdict.score; });
    Node pipeline = plan.arms[arm].settings[best - trials.begin()].pipeline;
    for_each_path(pipeline, plugins, [&](Node& path) {
      path.text = experiment::portable_path(path.text, std::filesystem::canonical(folder));
    });
    std::string setting = best->setting;
    std::ranges::replace(setting, '\n', ' ');
    winners.push_back({&results.arms[arm], &*best, fmt::format("{}/{}", folder, files[arm])});
    write_file(winners.back().path,
               fmt::format("{}{}\n{}", winner_heading, printable(setting), to_yaml(pipeline)));
  }
  return winners;
}

void check_folder(const std::string& folder, const experiment::Experiment& plan) {
  const auto check = [&](std::string_view name, bool (*is_own)(std::string_view)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    refuse_to_destroy(path, "as an experiment writes it", is_own);
    OutputFile::check(path);
  };
  for (const ResultFile& file : result_files) check(file.name, file.is_own);
  check("lock.yaml", is_own_lock);
  for (const auto& name : winner_files(plan)) {
    if (!name.empty()) check(name, is_own_winner);
  }
}

Node read_experiment(const ExperimentRequest& request) {
  const auto& [path, overrides, folder, cache] = request;
  std::error_code missing;
  if (std::filesystem::equivalent(path, folder + "/lock.yaml", missing)) {
    throw UsageError("{} would be overwritten; repeat it into another folder", path);
  }
  Node file = is_pipeline_text(path)
                  ? parse_yaml(path, {.name = "the experiment", .has_lines = false})
                  : read_yaml(path);
  if (experiment::is_lock(file) && !overrides.empty()) {
    throw UsageError("a lock is repeated as it is; use --set on the experiment file");
  }
  for (const Override& change : overrides) apply(change, file);
  return file;
}

void check_repeat(const Node& lock, const Names& lines, const Names& software,
                  const Context& context) {
  const Names differences = experiment::compare_results(lock, lines);
  if (differences.empty()) {
    context.note("results.csv is the same as the lock's");
    return;
  }
  throw lock.at("lock").at("results").key_place.failure(
      "results.csv differs from the lock's:\n  {}\n{}", join(differences, "\n  "),
      software.empty() ? "The files, versions, plugins and SIMD target are the same."
                       : "What else differs:\n  " + join(software, "\n  "));
}

}  // namespace

void run_into_folder(
    const ExperimentRequest& request, const Plugins& plugins, const Context& context,
    const std::function<void(const experiment::Results&, const std::vector<Winner>&)>& show) {
  const std::string& folder = request.folder;
  const Node file = read_experiment(request);
  const bool is_repeat = experiment::is_lock(file);
  const experiment::Experiment plan =
      (is_repeat ? experiment::read_lock : experiment::parse_experiment)(file, plugins, context);
  const experiment::Provenance provenance(plan, plugins);
  const Names software = is_repeat ? experiment::compare_software(file, provenance) : Names{};
  for (const auto& difference : software) context.warn(difference);

  create_folder(folder);
  check_folder(folder, plan);
  experiment::Cache cache(request.cache);
  const experiment::Results results = experiment::run(plan, provenance, cache, plugins, context);

  const Names lines = csv_lines(results_table(results, exact_decimals));
  for (const ResultFile& each : result_files)
    write_file(fmt::format("{}/{}", folder, each.name), each.text_of(results));
  write_file(folder + "/lock.yaml",
             experiment::write_lock(plan, provenance, lines, plugins, folder));
  context.note(fmt::format("wrote results.csv, report.html and lock.yaml in {}", folder));
  show(results, save_winners(plan, results, folder, plugins));
  if (is_repeat) check_repeat(file, lines, software, context);
}

}  // namespace tagline::core::report
