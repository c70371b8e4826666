#include "line_speller.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tagline::reranker {
namespace {

// One answer for a part, after one of the best paths through the parts before it.
struct Step {
  double cost;  // of the whole path: minus its log probability
  std::size_t previous;
  std::size_t answer;
};

std::vector<Step> extend(const std::vector<Step>& paths, const std::vector<Answer>& answers,
                         std::size_t count) {
  std::vector<Step> steps;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    // Both lists are sorted, so (i + 1) * (j + 1) pairs are at least as good as (i, j).
    for (std::size_t j = 0; j < answers.size() && (i + 1) * (j + 1) <= count; ++j) {
      steps.push_back({paths[i].cost - std::log(answers[j].probability), i, j});
    }
  }
  std::ranges::sort(steps, {},
                    [](const Step& s) { return std::tuple(s.cost, s.previous, s.answer); });
  steps.resize(std::min(count, steps.size()));
  return steps;
}

}  // namespace

std::vector<Answer> spell_line(std::span<const std::vector<Answer>> parts, std::size_t count) {
  std::vector<std::vector<Step>> beams{{Step{}}};
  for (const auto& answers : parts) beams.push_back(extend(beams.back(), answers, count));
  std::vector<Answer> lines;
  std::vector<std::size_t> chosen(parts.size());
  for (std::size_t path = 0; path < beams.back().size(); ++path) {
    for (std::size_t part = parts.size(), at = path; part > 0; --part) {
      chosen[part - 1] = beams[part][at].answer;
      at = beams[part][at].previous;
    }
    lines.push_back({"", std::exp(-beams.back()[path].cost)});
    for (std::size_t part = 0; part < parts.size(); ++part)
      lines.back().text += parts[part][chosen[part]].text;
  }
  return lines;
}

}  // namespace tagline::reranker
