// The parts from which a tagger writes its answers to `tagline inspect`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/abilities.hpp>
#include <tagline/learn/features/features.hpp>
#include <tagline/learn/lattice/label_set.hpp>
#include <tagline/learn/math/top_k.hpp>
#include <vector>

namespace tagline::learn {

// The `top` strongest of many weights. Only those that get in are named.
class Ranking {
 public:
  explicit Ranking(std::size_t top) : entries_(top) {}

  template <class Name>
  void offer(float strength, float weight, const Name& name) {
    if (strength > 0) entries_.offer(strength, [&] { return std::pair{name(), weight}; });
  }

  // In the report's numbers, each weight lies under `path` and then its name.
  void show(std::string_view heading, Report& report, const auto&... path) const {
    for (const auto& [strength, entry] : entries_.items()) {
      report.number({path..., entry.first}, entry.second);
    }
    report.text(text(heading));
  }

 private:
  std::string text(std::string_view heading) const;

  TopK<std::pair<std::string, float>> entries_;
};

// Names the wanted keys that the templates give anywhere in the batch.
void name_keys(const Features& templates, const Batch& batch, Naming& naming);

// The words of the root view that a unit of any view covers.
std::string text_of(View view, std::uint32_t unit, Layer words);

// A part of one unit's scores.
struct Contribution {
  std::string name;
  std::vector<float> scores;
};

// Shows the parts that most set the chosen label apart from its nearest rival.
void explain_unit(const std::vector<Contribution>& parts, const LabelSet& labels, Label chosen,
                  std::uint32_t unit, std::string_view text, std::uint32_t top, Report& report);

}  // namespace tagline::learn
