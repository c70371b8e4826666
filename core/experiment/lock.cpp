#include "core/experiment/lock.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/config/yaml.hpp"
#include "core/data/catalog.hpp"
#include "core/pipeline/conventions.hpp"

namespace tagline::core::experiment {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t lock_version = 1;

// A lock may have been moved with its files or without them.
std::string local_path(const std::string& written, const Place& place, const Node& lock) {
  if (written.starts_with(corpus_prefix)) {
    const std::size_t slash = written.find('/');
    Node name = Node::scalar(written.substr(0, slash).substr(corpus_prefix.size()));
    name.place = place;
    return absolute_path(written.substr(slash + 1), corpus_folder(find_corpus(name)));
  }
  const std::string beside = absolute_path(written, place.source->folder);
  const std::string original = absolute_path(written, lock.at("folder").as_text());
  return why_unreadable_input(beside).empty() || !why_unreadable_input(original).empty() ? beside
                                                                                         : original;
}

void check_files(const Node& lock) {
  Names faults;
  for (const Node& file : lock.at("files").as_map()) {
    const std::string path = local_path(file.key, file.key_place, lock);
    if (const std::string why = why_unreadable_input(path); !why.empty()) {
      faults.push_back(fmt::format("{}: {}", path, why));
      if (!file.key.starts_with(corpus_prefix)) continue;
      faults.back() += fmt::format("; get it with 'tagline corpus fetch {}'",
                                   split(file.key, '/')[0].substr(corpus_prefix.size()));
    } else if (const std::string now = checksum_of(path); now != file.as_text()) {
      faults.push_back(fmt::format("{}: its checksum was {} and is now {}", path, file.text, now));
    }
  }
  if (faults.empty()) return;
  throw lock.at("files").key_place.failure(
      "these files differ from the lock's; restore them, or run the experiment file anew:\n  {}",
      join(faults, "\n  "));
}

// Compares the values below two mappings.
void compare(const Node& then, const Node* now, const std::string& name, Names& differences) {
  if (now == nullptr || now->type != then.type) {
    differences.push_back(fmt::format("{} is in the lock, but is not used now", name));
  } else if (then.is_map()) {
    for (const Node& item : then.items) {
      compare(item, now->find(item.key), name + " " + item.key, differences);
    }
  } else if (then.text != now->text) {
    differences.push_back(fmt::format("{} was {} and is now {}", name, then.text, now->text));
  }
}

}  // namespace

std::string portable_path(const std::string& path, const fs::path& folder) {
  for (const Node& corpus : catalog().items) {
    std::error_code unreadable;
    const std::string home = fs::weakly_canonical(corpus_folder(corpus), unreadable) / "";
    if (unreadable || !path.starts_with(home)) continue;
    return fmt::format("{}{}/{}", corpus_prefix, corpus.key, path.substr(home.size()));
  }
  const std::string relative = fs::path(path).lexically_relative(folder);
  return relative.starts_with('.') ? relative : "./" + relative;
}

std::string write_lock(const Experiment& experiment, const Provenance& provenance,
                       const Names& results, const Plugins& plugins, const std::string& folder) {
  const fs::path home = fs::canonical(folder);
  std::map<std::string, std::string> portable;
  Node files = Node::map();
  for (const auto& [path, checksum] : provenance.files()) {
    files.set(portable[path] = portable_path(path, home), Node::scalar(checksum));
  }
  Node lock = Node::map();
  lock.set("version", Node::number(lock_version));
  lock.set("platform", provenance.platform());
  lock.set("plugins", provenance.plugins());
  if (std::ranges::any_of(files.items, [](const Node& file) { return file.key[0] == '.'; })) {
    lock.set("folder", Node::scalar(home));
  }
  lock.set("files", std::move(files));
  Node& lines = lock.set("results", Node::map());
  for (const auto& line : results) {
    lines.items.push_back(Node::scalar(line));
    lines.items.back().key = std::to_string(lines.items.size());
  }

  Node file = to_node(experiment.design);
  file.set("lock", std::move(lock));
  Node& runs = file.set("runs", Node::list());
  for (const Arm& arm : experiment.arms) {
    Node& run = runs.items.emplace_back(Node::map());
    run.set("variant", Node::scalar(arm.variant));
    run.set("corpus", Node::scalar(arm.corpus));
    run.set("leaked", Node::scalar(arm.drops_leaked ? "drop" : "keep"));
    Node& settings = run.set("settings", Node::list());
    for (const Setting& setting : arm.settings) {
      Node& entry = settings.items.emplace_back(Node::map());
      entry.set("label", Node::scalar(setting.label));
      Node& pipeline = entry.set("pipeline", setting.pipeline);
      pipeline.erase("seed");
      for_each_path(pipeline, plugins, [&](Node& path) { path.text = portable.at(path.text); });
    }
  }
  return std::string(lock_heading) + to_yaml(file);
}

bool is_lock(const Node& file) { return file.is_map() && file.find("lock") != nullptr; }

Experiment read_lock(const Node& file, const Plugins& plugins, const Context& context) {
  const Node& lock = file.at("lock");
  lock.at("version").as_version("lock", lock_version);
  for (const char* key : {"platform", "plugins", "results"}) lock.at(key).as_map();
  for (const char* key : {"seeds", "baseline"}) file.at(key);
  Experiment experiment{parse_design(file, {"lock", "runs"})};
  check_files(lock);

  for (const Node& run : file.at("runs").as_list()) {
    Arm arm{run.at("variant").as_text(), run.at("corpus").as_text(),
            run.at("leaked").as_choice({"keep", "drop"}) == "drop"};
    for (const Node& setting : run.at("settings").as_list()) {
      Node pipeline = setting.at("pipeline");
      for_each_path(pipeline, plugins,
                    [&](Node& path) { path.text = local_path(path.as_text(), path.place, lock); });
      turn_off_later_steps(pipeline, plugins);
      arm.settings.push_back(
          make_setting(setting.at("label").as_text(), pipeline, plugins, context));
    }
    if (arm.settings.empty()) throw run.place.failure("this run has no settings");
    experiment.arms.push_back(std::move(arm));
  }
  return experiment;
}

Names compare_software(const Node& file, const Provenance& provenance) {
  Names differences;
  for (const Node& part : file.at("lock").at("platform").items) {
    compare(part, provenance.platform().find(part.key), part.key, differences);
  }
  compare(file.at("lock").at("plugins"), &provenance.plugins(), "plugin", differences);
  return differences;
}

Names compare_results(const Node& file, const Names& results) {
  const std::vector<Node>& lines = file.at("lock").at("results").items;
  Names differences;
  for (std::size_t i = 0; i < std::max(lines.size(), results.size()); ++i) {
    const std::string then = i < lines.size() ? lines[i].text : "absent";
    const std::string now = i < results.size() ? results[i] : "absent";
    if (then != now)
      differences.push_back(fmt::format("line {} was {} and is now {}", i + 1, then, now));
  }
  return differences;
}

}  // namespace tagline::core::experiment
