#include <algorithm>
#include <tagline/labels/spans.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// Turns tags into spans. Ill-formed tags are repaired as labels::decode says, or dropped.
class Bilou final : public Stage {
 public:
  static constexpr About about{"bilou", "1.0", "Turns tags of any span scheme into spans"};
  static constexpr Option<std::string> from{"from",
                                            "The layer of tags, or a tagger's own STAGE.spans"};
  static constexpr auto threshold =
      Option<double>{"threshold", "Drop spans whose probability is lower", 0}
          .between(0, 1)
          .at_run_time();
  static constexpr auto strict =
      Option<std::optional<std::string>>{
          "strict", "Drop, rather than repair, spans that are ill-formed in this scheme"}
          .one_of(labels::scheme_names)
          .at_run_time();
  static constexpr auto options = std::tuple{from, threshold, strict};

  explicit Bilou(const Config& config)
      : threshold_(static_cast<float>(config[threshold])),
        strict_(labels::parse_scheme(config[strict].value_or(""))),
        tags_(config.reads(from, Kind::labels | Kind::spans, Need::restated)),
        // Only the tagger knows a whole span's probability; a threshold cannot do without it.
        scored_(config.reads(
            config[from].ends_with(".spans") ? config[from] : config[from] + ".spans", Kind::spans,
            threshold_ > 0 ? Need::scores : Need::optional | Need::for_scores,
            config.place(threshold))),
        spans_(config.writes(Kind::spans)) {}

  void run(const Batch& batch, Output& out) const override {
    const Layer layer = batch[tags_];
    // Each label is read by itself, so that its meaning cannot depend on the rest of the batch.
    std::optional<labels::TagSet> tag_set;
    if (layer.kind() == Kind::labels) tag_set = labels::TagSet::each_alone(layer.dictionary());
    labels::SpanReader reader(layer, tag_set);
    Spans spans;
    if (tag_set) {
      for (const auto& type : tag_set->types()) spans.symbol(type);
    } else {
      for (const Symbol type : layer.dictionary().symbols()) spans.symbol(layer.dictionary()[type]);
    }
    for (const auto sequence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sequence);
      for (const labels::Span span : reader.read(sequence)) {
        if (strict_ && tag_set && !labels::is_well_formed(reader.tags(), span, *strict_)) continue;
        const Range range{units.first() + span.begin, units.first() + span.end};
        if (!batch.has(scored_)) {
          spans.add(span.type, range);
        } else if (const float score = probability(batch[scored_], sequence, range);
                   score >= threshold_) {
          spans.add(span.type, range, score);
        }
      }
      spans.end_sequence();
      if (batch.has(scored_) && batch[scored_].has_sequence_scores())
        spans.add_sequence_score(batch[scored_].sequence_score(sequence));
    }
    out.write(spans_, spans);
  }

 private:
  // The scored spans of a sequence are in order.
  static float probability(Layer scored, std::uint32_t sequence, Range range) {
    const Indices items = scored.items(sequence);
    const std::span ranges(scored.raw().ranges + items.first(), items.size());
    const auto found = std::ranges::lower_bound(ranges, range.begin, {}, &Range::begin);
    if (found == ranges.end() || found->begin != range.begin || found->end != range.end) return 0;
    return scored.value(items.first() + static_cast<std::uint32_t>(found - ranges.begin()));
  }

  float threshold_;
  std::optional<labels::Scheme> strict_;
  Reads tags_;
  Reads scored_;
  Writes spans_;
};

}  // namespace

TAGLINE_PLUGIN(Bilou)
