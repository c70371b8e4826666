#include "core/formats/read/json/label_names.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/formats/read/json/syntax.hpp"
#include "core/io/lines.hpp"

namespace tagline::core {
namespace {

// A ClassLabel lies under "feature" in a Sequence or a List, or is the one item of an array.
Names class_names(const nlohmann::json* feature) {
  while (feature != nullptr && member(*feature, {"names"}) == nullptr) {
    const bool is_wrapped = feature->is_array() && feature->size() == 1;
    feature = is_wrapped ? &feature->front() : member(*feature, {"feature"});
  }
  Names names;
  if (feature == nullptr || !(*feature)["names"].is_array()) return names;
  for (const auto& name : (*feature)["names"]) {
    names.push_back(name.is_string() ? name.get<std::string>() : name.dump());
  }
  return names;
}

// The file describes one data set, or one for each configuration.
std::vector<Names> names_in_info(const std::string& path, const std::string& key) {
  std::string text;
  for_each_line(path, [&](std::string_view line, std::uint64_t) { text.append(line) += '\n'; });
  nlohmann::json info;
  try {
    written_members(text);
    info = parse_object(text);
  } catch (const BadRecord& fault) {
    throw Failure("{}:{}: {}; fix the file or remove it", path, fault.lines_down + 1, fault.what());
  }
  std::vector<Names> lists;
  const auto add = [&](const nlohmann::json& set) {
    const auto* features = member(set, {"features"});
    Names names = class_names(features != nullptr ? member(*features, {key}) : nullptr);
    if (!names.empty()) lists.push_back(std::move(names));
  };
  add(info);
  for (const auto& configuration : info) add(configuration);
  return lists;
}

}  // namespace

const Names& LabelNames::of(const std::string& column, const std::string& key) {
  const auto [entry, is_new] = known_.try_emplace(key);
  Names& names = entry->second;
  if (!is_new) return names;
  const bool is_sole_gold = options_.gold == Names{column};
  for (const std::string& name : {is_sole_gold ? "" : column, column, key}) {
    const auto given = options_.label_names.find(name);
    if (given != options_.label_names.end()) names = given->second;
  }
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error)) return names;
  std::string origin = "'label_names' in the data entry";
  for (const char* file : {"dataset_info.json", "dataset_infos.json"}) {
    const std::string path = std::filesystem::path(path_).replace_filename(file);
    if (!std::filesystem::is_regular_file(path, error)) continue;
    for (Names& found : names_in_info(path, key)) {
      if (!names.empty() && found != names) {
        throw Failure(
            "{}: its names for the numbers in '{}' differ from those of {}; keep one list", path,
            key, origin);
      }
      names = std::move(found);
      origin = "another data set in that folder";
    }
  }
  return names;
}

}  // namespace tagline::core
