#include "core/data/data_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t names_to_show = 8;
// A span type is rare with at most so many spans, if another is so many times as common.
constexpr std::uint64_t rare_spans = 10;
constexpr std::uint64_t rare_ratio = 50;
// Short sentences, such as "Thanks.", recur by chance, but seldom make up this share of the tokens.
constexpr double chance_leak_share = 0.02;
constexpr double slight_loss = 0.01;
constexpr std::uint32_t max_tokens_of_a_lone_sentence = 1000;
constexpr std::size_t max_labels_of_a_usual_tag_set = 200;

double total(const OccurrencesByName& counts) {
  double sum = 0;
  for (const auto& [name, occurrences] : counts) sum += occurrences.count;
  return sum;
}

// Occurrences in any splits, with the place of the first.
struct Cases {
  OccurrencesByName names;
  std::uint64_t count = 0;
  std::string place;

  void add(const OccurrencesByName& found, const Dataset& dataset) {
    std::uint32_t first = UINT32_MAX;
    for (const auto& [name, occurrences] : found) {
      names[name].count += occurrences.count;
      count += occurrences.count;
      if (occurrences.count > 0) first = std::min(first, occurrences.first);
    }
    if (place.empty() && count > 0) place = dataset.place_of(first);
  }
  std::string listed() const { return describe_counts(names, names_to_show); }
};

class DataCheck {
 public:
  DataCheck(const Survey& survey, const std::string& data) : survey_(&survey), data_(data) {}

  std::vector<DataProblem> diagnose() {
    for (const auto& [name, column] : survey_->begin()->second.columns) {
      if (survey_->contains(Split::train)) check_column_order(name, survey_->at(Split::train));
      check_tags(name);
      if (survey_->contains(Split::train)) check_rare_types(name, survey_->at(Split::train));
      check_missing_labels(name);
    }
    for (const auto& [split, part] : *survey_) {
      check_sentence_ends(split, *part.dataset);
      check_leaks(split, part);
    }
    return std::move(problems_);
  }

 private:
  void report(const Cases& cases, const std::string& column, const std::string& fault,
              bool is_slight = false) {
    if (cases.count == 0) return;
    problems_.push_back(
        {fmt::format("{}: {}.{} has {}", cases.place, data_, column, fault), is_slight});
  }

  // Time grows with the square of the labels, so learning words from tags would look like a hang.
  void check_column_order(const std::string& name, const SplitSurvey& train) {
    const std::size_t labels = train.columns.at(name).labels.size();
    if (labels <= max_labels_of_a_usual_tag_set) return;
    const std::size_t words = count_different_words(*train.dataset);
    if (labels <= words) return;
    problems_.push_back(
        {fmt::format("{}: {}.{} has {} different labels, for only {}; check that 'columns' names "
                     "the file's columns in order",
                     train.dataset->place_of(0), data_, name, labels,
                     counted(words, "different word")),
         false});
  }

  void check_tags(const std::string& name) {
    Cases strays;
    Cases foreign;
    Cases ill_formed;
    for (const auto& [split, part] : *survey_) {
      const auto column = part.columns.find(name);
      if (column == part.columns.end()) continue;
      strays.add(column->second.strays, *part.dataset);
      foreign.add(column->second.foreign_tags, *part.dataset);
      if (const Occurrences spans = column->second.ill_formed_spans; spans.count > 0) {
        ill_formed.add({{name_of(split), spans}}, *part.dataset);
      }
    }
    Names map;
    for (const auto& [label, occurrences] : strays.names) {
      map.push_back(map.size() < names_to_show ? fmt::format("{:?}: O", label) : "...");
      if (map.size() > names_to_show) break;
    }
    report(strays, name,
           fmt::format("{} ({}), read as O; say what is meant in the data entry, as in relabel: "
                       "{{{}}}",
                       counted(strays.count, "stray label"), strays.listed(), join(map)));
    report(foreign, name,
           fmt::format("{} of another scheme than the rest ({}), read as the end of a span; fix "
                       "the tags, or map them with 'relabel'",
                       counted(foreign.count, "stray tag"), foreign.listed()));
    report(ill_formed, name,
           fmt::format("{} ({}), repaired as conlleval does; check the tags here",
                       counted(ill_formed.count, "ill-formed span"), ill_formed.listed()));
  }

  // A rare type that is spelt nearly as a common one is probably a slip of the hand.
  void check_rare_types(const std::string& name, const SplitSurvey& train) {
    OccurrencesByName rare = train.columns.at(name).span_types;
    std::uint64_t most = 0;
    for (const auto& [type, spans] : rare) most = std::max(most, spans.count);
    Names common;
    for (const auto& [type, spans] : train.columns.at(name).span_types) {
      if (spans.count <= rare_spans && spans.count * rare_ratio <= most) continue;
      common.push_back(type);
      rare.erase(type);
    }
    const auto is_misspelt = [&](const auto& type) {
      return type.first.size() > 2 && suggest(type.first, common).ends_with('?');
    };
    Cases cases;
    cases.add(rare, *train.dataset);
    report(cases, name,
           fmt::format("{} in train ({}); if mistaken, fix the labels or map them with 'relabel'",
                       counted(rare.size(), "suspiciously rare span type"), cases.listed()),
           std::ranges::none_of(rare, is_misspelt));
  }

  // The harm is the share of spans, or else of tokens, that no model could get right.
  void check_missing_labels(const std::string& name) {
    Cases labels;
    bool is_slight = true;
    for (const auto& [split, part] : *survey_) {
      if (!part.labels_not_in_train.contains(name)) continue;
      labels.add(part.labels_not_in_train.at(name), *part.dataset);
      const LabelSurvey& column = part.columns.at(name);
      const auto& lost = column.scheme ? part.types_not_in_train : part.labels_not_in_train;
      // No corpus shows all of a tag set as large as morphology's.
      if (!column.scheme && column.labels.size() > max_labels_of_a_usual_tag_set) continue;
      is_slight &= total(lost.at(name)) <=
                   slight_loss * total(column.scheme ? column.span_types : column.labels);
    }
    report(labels, name,
           fmt::format("{} missing from train ({}); add examples, or use 'relabel'",
                       counted(labels.names.size(), "label"), labels.listed()),
           is_slight);
  }

  // Spreadsheets drop empty rows readily.
  void check_sentence_ends(Split split, const Dataset& dataset) {
    const View view = dataset.view();
    if (view.sequences().size() != 1 || view.unit_count() <= max_tokens_of_a_lone_sentence) return;
    problems_.push_back(
        {fmt::format("{}: the {} split of {} is one sentence of {} tokens; in a column file, put a "
                     "blank line after each sentence",
                     dataset.place_of(0), name_of(split), data_, view.unit_count()),
         false});
  }

  void check_leaks(Split split, const SplitSurvey& part) {
    if (part.leaks.empty()) return;
    double tokens = 0;
    for (const Leak& leak : part.leaks) tokens += leak.tokens.end - leak.tokens.begin;
    const double share = tokens / part.dataset->view().unit_count();
    problems_.push_back(
        {fmt::format("{}: {} has {} also in train ({:.1f}% of the tokens; this one at {}); remove "
                     "the copies from train, or scores will be too high",
                     part.dataset->place_of(part.leaks[0].tokens.begin), data_,
                     counted(part.leaks.size(), name_of(split) + " sentence"), 100 * share,
                     survey_->at(Split::train).dataset->place_of(part.leaks[0].train_token)),
         share < chance_leak_share});
  }

  const Survey* survey_;
  std::string_view data_;
  std::vector<DataProblem> problems_;
};

}  // namespace

std::vector<DataProblem> diagnose(const Survey& survey, const std::string& data) {
  if (survey.empty()) return {};
  return DataCheck(survey, data).diagnose();
}

std::string describe_counts(const OccurrencesByName& counts, std::size_t most) {
  std::vector<std::pair<std::string_view, Occurrences>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    return std::tie(b.second.count, a.first) < std::tie(a.second.count, b.first);
  });
  Names parts;
  for (const auto& [name, occurrences] : std::span(sorted).first(std::min(most, sorted.size()))) {
    parts.push_back(fmt::format("{} {}", excerpt(name), occurrences.count));
  }
  if (sorted.size() > most) parts.push_back(fmt::format("and {} more", sorted.size() - most));
  return join(parts);
}

}  // namespace tagline::core
