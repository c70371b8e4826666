// The plugin against a list of every path, on small models learnt from random corpora.
#include <gmock/gmock.h>

#include <cmath>
#include <optional>
#include <random>
#include <sstream>
#include <tagline/testing.hpp>
#include <utility>

#include "reference.hpp"
#include "tests/support/files.hpp"

namespace tagline::tests {
namespace {

std::string joined(const Strings& parts) {
  std::string text;
  for (const auto& part : parts) text += (text.empty() ? "" : " ") + part;
  return text;
}

Strings split(const std::string& text, char separator = ' ') {
  Strings parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

// "NN:0.5" as its two parts.
std::pair<std::string, double> scored(const std::string& item) {
  const Strings parts = split(item, ':');
  return {parts[0], parts.size() > 1 ? std::stod(parts[1]) : 1};
}

struct Variant {
  std::size_t order;
  bool has_spans;
  bool is_constrained;
};

class RandomModel {
 public:
  RandomModel(Variant variant, unsigned seed) : variant_(variant), random_(seed) {
    std::vector<Sentence> corpus;
    testing::Layers data;
    for (std::size_t i = 0, count = 3 + below(60); i < count; ++i) {
      corpus.push_back(sentence());
      data["word"].push_back(joined(corpus.back().words));
      data["gold"].push_back(joined(corpus.back().labels));
      data["given"].push_back(joined(Strings(corpus.back().words.size(), "_")));
      labels_.insert(corpus.back().labels.begin(), corpus.back().labels.end());
    }
    if (variant.has_spans) labels_.insert({"B-X", "I-X", "L-X", "U-X"});
    stage_.train(data);
    reference_.emplace(corpus, labels_, variant.order);
  }

  void check_weights() const {
    auto numbers = stage_.inspect().numbers;
    for (std::size_t n = 0; n <= variant_.order; ++n) {
      EXPECT_NEAR(numbers["interpolation/" + std::to_string(n)], reference_->weight(n), 1e-6);
    }
  }

  void check_a_sentence() {
    Strings words(1 + below(4));
    for (auto& each : words) each = word();
    Strings pins(words.size(), "_");
    if (variant_.is_constrained) pins[below(pins.size())] = *labels_.rbegin();
    SCOPED_TRACE(joined(words) + " / " + joined(pins));
    list_paths(words, pins);

    auto layers = stage_.run({{"word", {joined(words)}}, {"given", {joined(pins)}}}, true);
    check_best(split(layers["stage"][0]));
    check_marginals(split(layers["stage.marginals"][0]));
    check_ranking(layers["stage.nbest"], layers["view"]);
    if (variant_.has_spans) check_spans(split(layers["stage.spans"][0]));
  }

 private:
  static constexpr double tolerance = 1e-3;

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string word() {
    std::string text(1, "abAB"[below(4)]);
    while (text.size() < 5 && below(3) > 0) text += "abc"[below(3)];
    return text;
  }
  // Labels come in phrases, so that no interpolation weight is negligible.
  Sentence sentence() {
    const std::vector<Strings> phrases =
        variant_.has_spans
            ? std::vector<Strings>{{"O"}, {"U-X"}, {"B-X", "L-X"}, {"B-X", "I-X", "L-X"}}
            : std::vector<Strings>{{"N"}, {"D", "N", "V"}, {"V", "N", "D"}, {"D", "D"}};
    Sentence made;
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      for (const auto& label : phrases[below(phrases.size())]) {
        made.labels.push_back(label);
        made.words.push_back(word());
      }
    }
    return made;
  }

  static bool is_legal(const Strings& labels) {
    bool is_open = false;
    for (const auto& label : labels) {
      if (is_open != (label == "I-X" || label == "L-X")) return false;
      is_open = label == "B-X" || label == "I-X";
    }
    return !is_open;
  }

  void list_paths(const Strings& words, const Strings& pins) {
    std::vector<Strings> all(1);
    for (const auto& pin : pins) {
      for (const Strings& start : std::exchange(all, {})) {
        for (const auto& label : labels_) {
          if (pin == "_" || pin == label) all.emplace_back(start).push_back(label);
        }
      }
    }
    paths_.clear();
    double sum = 0;
    for (const Strings& path : all) {
      if (is_legal(path)) sum += paths_[path] = reference_->joint({words, path});
    }
    ranked_.clear();
    for (auto& [path, probability] : paths_) ranked_.push_back(probability /= sum);
    std::ranges::sort(ranked_, std::greater());
  }

  double probability(std::size_t first, const Strings& labels) const {
    double sum = 0;
    for (const auto& [path, each] : paths_) {
      if (std::equal(labels.begin(), labels.end(), &path[first])) sum += each;
    }
    return sum;
  }

  void check_best(Strings path) const {
    for (std::size_t t = 0; t < path.size(); ++t) {
      const auto [label, score] = scored(path[t]);
      EXPECT_NEAR(score, probability(t, {label}), tolerance);
      path[t] = label;
    }
    EXPECT_NEAR(paths_.at(path), ranked_[0], 1e-5);
  }

  void check_marginals(const Strings& units) const {
    for (std::size_t t = 0; t < units.size(); ++t) {
      std::map<std::string, double> given;
      for (const auto& item : split(units[t], ',')) given.insert(scored(item));
      for (const auto& label : labels_)
        EXPECT_NEAR(given[label], probability(t, {label}), tolerance);
    }
  }

  void check_ranking(const Strings& paths, const Strings& views) const {
    ASSERT_EQ(paths.size(), std::min<std::size_t>(10, ranked_.size()));
    EXPECT_EQ(std::set(paths.begin(), paths.end()).size(), paths.size());
    for (std::size_t rank = 0; rank < paths.size(); ++rank) {
      const double expected = std::log(ranked_[rank]);
      EXPECT_NEAR(std::log(paths_.at(split(paths[rank]))), expected, 1e-4);
      EXPECT_NEAR(std::stod(split(views[rank])[2]), expected, 1e-2);
    }
  }

  void check_spans(const Strings& spans) const {
    for (const auto& span : spans) {  // as in X[0,2):0.5
      const std::size_t first = std::stoul(span.substr(2));
      Strings labels(std::stoul(span.substr(4)) - first, "I-X");
      labels.front() = "B-X";
      labels.back() = labels.size() == 1 ? "U-X" : "L-X";
      EXPECT_NEAR(scored(span).second, probability(first, labels), tolerance);
    }
  }

  Variant variant_;
  std::mt19937 random_;
  testing::StageTester stage_{plugin_path("hmm"),
                              "{beam: 0, pin: given, order: " + std::to_string(variant_.order) +
                                  (variant_.has_spans ? ", scheme: bilou}" : "}")};
  std::set<std::string> labels_;
  std::optional<ReferenceHmm> reference_;
  std::map<Strings, double> paths_;
  std::vector<double> ranked_;
};

void check_random_models(bool has_spans, bool is_constrained) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    RandomModel model({1 + seed % 2, has_spans, is_constrained}, seed);
    model.check_weights();
    for (int i = 0; i < 8; ++i) model.check_a_sentence();
  }
}

TEST(HmmInference, MatchesExhaustiveSearch) { check_random_models(false, false); }
TEST(HmmInference, MatchesExhaustiveSearchWithPins) { check_random_models(false, true); }
TEST(HmmInference, MatchesExhaustiveSearchOfLegalSpans) { check_random_models(true, false); }
TEST(HmmInference, MatchesExhaustiveSearchOfPinnedSpans) { check_random_models(true, true); }

}  // namespace
}  // namespace tagline::tests
