#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/tagger/diagnostics.hpp>

namespace tagline::learn {

std::string Ranking::text(std::string_view heading) const {
  std::string lines = fmt::format("{}\n", heading);
  for (const auto& [strength, entry] : entries_.items()) {
    lines += fmt::format("  {:+8.3f}  {}\n", entry.second, entry.first);
  }
  return lines;
}

void name_keys(const Features& templates, const Batch& batch, Naming& naming) {
  const Extractor extractor(templates, batch);
  const auto name_at = [&](std::uint32_t number, Site site) {
    bool is_wanted = false;
    extractor.apply(number, site, [&](std::uint64_t key, float /*value*/) {
      is_wanted |= naming.wants(key) || naming.wants(short_key(key));
    });
    if (!is_wanted) return;
    extractor.describe(number, site,
                       [&](std::uint64_t key, float /*value*/, std::string_view strings) {
                         for (const auto kept : {key, short_key(key)})
                           naming.add(kept, templates.text(number) + std::string(strings));
                       });
  };
  for (const Indices units : sequences_of(batch.view())) {
    if (naming.is_done()) return;
    for (const auto unit : units) {
      for (const auto number : Indices(0, templates.size())) name_at(number, {units, unit});
    }
  }
}

std::string text_of(View view, std::uint32_t unit, Layer words) {
  Range range{unit, unit + 1};
  for (; !view.is_root() && range.begin < range.end; view = view.parent()) {
    range = {view.extent(range.begin).begin, view.extent(range.end - 1).end};
  }
  std::string text;
  for (auto word = range.begin; word < range.end; ++word) {
    text.append(text.empty() ? "" : " ").append(words.text(word));
  }
  return text;
}

void explain_unit(const std::vector<Contribution>& parts, const LabelSet& labels, Label chosen,
                  std::uint32_t unit, std::string_view text, std::uint32_t top, Report& report) {
  std::vector<float> totals(labels.size());
  for (const Contribution& part : parts) {
    std::ranges::transform(totals, part.scores, totals.begin(), std::plus());
  }
  totals[chosen] = forbidden;
  const auto rival = static_cast<Label>(std::ranges::max_element(totals) - totals.begin());
  Ranking ranking(top);
  for (const Contribution& part : parts) {
    const float margin = part.scores[chosen] - part.scores[rival];
    ranking.offer(std::abs(margin), margin, [&] { return part.name; });
  }
  const std::string number = std::to_string(unit);
  ranking.show(fmt::format("{}: {} rather than {}", text, labels.name(chosen), labels.name(rival)),
               report, "units", number, labels.name(chosen));
}

}  // namespace tagline::learn
