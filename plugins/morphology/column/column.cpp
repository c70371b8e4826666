#include <algorithm>
#include <cmath>
#include <optional>
#include <tagline/labels/joint.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

class Column final : public Stage {
 public:
  static constexpr About about{"column", "1.0",
                               "Takes the column of its own name from labels that join several"};
  static constexpr Option<std::string> from{"from", "A tagger that learns a list of columns"};
  static constexpr auto options = std::tuple{from};

  explicit Column(const Config& config)
      : name_(config.stage_name()),
        joint_(config.reads(from, Kind::labels, Need::restated)),
        scored_(config.reads(from, Kind::labels, Need::for_scores)),
        marginals_(config.reads(config[from] + ".marginals", Kind::attributes,
                                Need::optional | Need::for_scores)),
        values_(config.writes(Kind::labels)) {}

  void run(const Batch& batch, Output& out) const override {
    const Layer joint = batch[joint_];
    const std::vector<std::string_view> values = values_of(joint.dictionary());
    Labels labels;
    for (const std::string_view value : values) labels.symbol(value);
    if (!batch.has(scored_) || !batch.has(marginals_)) {
      for (const auto unit : batch.view().units()) labels.add(joint.label(unit));
      return out.write(values_, labels);
    }
    const Layer marginals = batch[marginals_];
    const std::vector<std::string_view> rivals = values_of(marginals.dictionary());
    const Layer scored = batch[scored_];
    for (const auto sequence : batch.view().sequences()) {
      // How much of the tagger's doubt about the sentence is about this column.
      float doubt = 0;
      float own_doubt = 0;
      for (const auto unit : batch.view().sequence(sequence)) {
        // The tagger's calibrated chance of a mistake, times the share of its rivals' probability
        // that lies with those that differ in this column.
        float all = 0;
        float differing = 0;
        for (const auto item : marginals.items(unit)) {
          if (marginals.name(item) == joint.text(unit)) continue;
          all += marginals.value(item);
          if (rivals[marginals.symbol(item)] != values[joint.label(unit)])
            differing += marginals.value(item);
        }
        const float mistake = (1 - scored.value(unit)) * (all > 0 ? differing / all : 1);
        labels.add(joint.label(unit), 1 - mistake);
        doubt += 1 - scored.value(unit);
        own_doubt += mistake;
      }
      if (!scored.has_sequence_scores()) continue;
      labels.add_sequence_score(
          std::pow(scored.sequence_score(sequence), doubt > 0 ? own_doubt / doubt : 1));
    }
    out.write(values_, labels);
  }

 private:
  std::vector<std::string_view> values_of(Dictionary joint) const {
    std::vector<std::string_view> values;
    for (const Symbol label : joint.symbols()) {
      // A label of one column is its own value.
      values.push_back(joint[label]);
      labels::for_each_column(joint[label], [&](std::string_view column, std::string_view value) {
        if (column == name_) values.back() = value;
      });
      if (labels::is_joint(values.back()))
        throw Error("its tagger has learnt no column of this name; rename the stage");
    }
    return values;
  }

  std::string name_;
  Reads joint_;
  Reads scored_;
  Reads marginals_;
  Writes values_;
};

}  // namespace

TAGLINE_PLUGIN(Column)
