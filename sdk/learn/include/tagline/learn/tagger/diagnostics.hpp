// The parts from which a tagger writes its answers to `tagline inspect`.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tagline/abilities.hpp>
#include <tagline/learn/lattice/label_set.hpp>
#include <vector>

namespace tagline::learn {

// The `top` strongest of many weights. Only those that get in are named.
class Ranking {
 public:
  explicit Ranking(std::size_t top) : top_(top) {}

  template <class Name>
  void offer(float strength, float weight, const Name& name) {
    if (!(strength > 0) || top_ == 0) return;
    if (entries_.size() == top_) {
      if (strength <= entries_.rbegin()->first) return;
      entries_.erase(std::prev(entries_.end()));
    }
    entries_.emplace(strength, std::pair{name(), weight});
  }

  // Calls note(name, weight) too, for the report's numbers.
  void show(std::string_view heading, Report& report,
            const std::function<void(std::string_view, float)>& note) const;

 private:
  std::size_t top_;
  std::multimap<float, std::pair<std::string, float>, std::greater<>> entries_;
};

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
