#include <algorithm>
#include <tagline/labels/match_layers.hpp>
#include <tagline/plugin.hpp>

#include "expression.hpp"

namespace tagline::patterns {
namespace {

// Gives each pattern's leftmost matches, and of those the longest, as a gazetteer does for a list.
class Search {
 public:
  Search(const std::vector<Expression>& expressions, Limits limits) {
    for (const Expression& expression : expressions) matchers_.emplace_back(expression, limits);
  }

  void begin_batch(Layer words) {
    for (RunMatcher& matcher : matchers_) matcher.begin_batch(words);
  }

  std::span<const labels::Span> find(Layer words, Indices units) {
    matches_.clear();
    for (std::uint32_t type = 0; type < matchers_.size(); ++type) {
      for (std::uint32_t at = 0; at < units.size();) {
        const auto length = matchers_[type].longest(words, {units.first() + at, units.past()});
        if (length > 0) matches_.push_back({at, at + length, type});
        at += std::max(length, 1U);
      }
    }
    std::ranges::sort(matches_, {},
                      [](labels::Span match) { return std::pair(match.begin, match.type); });
    return matches_;
  }

 private:
  std::vector<RunMatcher> matchers_;
  std::vector<labels::Span> matches_;
};

class Patterns final : public Stage {
 public:
  static constexpr About about{"patterns", "1.0",
                               "Finds the runs of words that regular expressions match"};
  static constexpr auto patterns =
      Option<Map<std::string>>{"patterns", "An ICU regular expression for each name"}.required();
  static constexpr Option<bool> ignore_case{"ignore_case", "Match whatever the case", false};
  static constexpr auto max_tokens =
      Option<int>{"max_tokens", "The most tokens in a match", 12}.between(1, 100);
  static constexpr auto time_limit =
      Option<int>{"time_limit", "For one try at a match, in units of 10,000 steps", 100}
          .at_least(1)
          .at_run_time();
  static constexpr Option<std::string> from{"from", "The labels layer to search", "word"};
  static constexpr auto options = std::tuple{patterns, ignore_case, max_tokens, time_limit, from};

  explicit Patterns(const Config& config)
      : limits_{static_cast<std::uint32_t>(config[max_tokens]), config[time_limit]},
        words_(config.reads(from)),
        layers_(config) {
    for (const auto& [name, source] : config[patterns]) {
      const tagline_value* place = config.place(patterns, names_.size());
      labels::MatchLayers::check_type(name, place);
      expressions_.emplace_back(name, source, config[ignore_case], place);
      names_.push_back(name);
    }
  }

  void run(const Batch& batch, Output& out) const override {
    const Layer words = batch[words_];
    auto& search = out.scratch().get<Search>(expressions_, limits_);
    search.begin_batch(words);
    layers_.write(names_, batch.view(), out,
                  [&](Indices units) { return search.find(words, units); });
  }

 private:
  Limits limits_;
  Reads words_;
  labels::MatchLayers layers_;
  std::vector<std::string> names_;
  std::vector<Expression> expressions_;
};

}  // namespace
}  // namespace tagline::patterns

TAGLINE_PLUGIN(tagline::patterns::Patterns)
