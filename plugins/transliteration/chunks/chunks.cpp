#include <algorithm>
#include <cmath>
#include <tagline/labels/spans.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// Builds a layer whose strings are runs of words. Each distinct one is spelt once a batch.
template <class Builder>
class Phrases : public Builder {
 public:
  Phrases(Layer words, std::string_view separator) : words_(words), separator_(separator) {}

  // A run that reaches past its sentence's start or end is marked there with ^ or $.
  void add_run(std::int64_t first, std::int64_t past, Indices sentence) {
    std::uint64_t key = 0;
    for (auto at = first; at < past; ++at) {
      key = mix(key, learn::Extractor::hash_at(words_.raw(), sentence, at));
    }
    this->add(symbols_.number(key, [&] { this->symbol(spell(first, past, sentence)); }));
  }

 private:
  std::string spell(std::int64_t first, std::int64_t past, Indices sentence) const {
    std::string text;
    for (auto at = first; at < past; ++at) {
      if (at > first) text += separator_;
      const std::string_view edge = at < sentence.first() ? "^" : "$";
      text += sentence.contains(at) ? words_.text(static_cast<std::uint32_t>(at)) : edge;
    }
    return text;
  }

  Layer words_;
  std::string_view separator_;
  learn::KeyTable symbols_;
};

// Makes chunks that cover the units. One outside every span is a chunk by itself. Of spans that
// overlap, the first and longest wins.
void cover(Indices units, std::span<const labels::Span> spans, std::vector<Range>& chunks) {
  chunks.clear();
  for (const auto unit : units) chunks.push_back({unit, unit + 1});
  for (const labels::Span span : spans) {
    if (span.begin == span.end) continue;
    chunks[span.begin].end = std::max(chunks[span.begin].end, units.first() + span.end);
  }
  std::size_t kept = 0;
  for (auto at = units.first(); at < units.past(); at = chunks[kept++].end) {
    chunks[kept] = chunks[at - units.first()];
  }
  chunks.resize(kept);
}

// Creates a view whose units are chunks, with these layers:
//   STAGE                      labels: the chunk's words, joined
//   STAGE.first, STAGE.last    labels: its first and its last word
//   STAGE.before, STAGE.after  attributes: the 1, 2 ... `context` words beside it
//   STAGE.ends                 attributes: the first and the last 1, 2 ... words of its sentence
class Chunks final : public Stage {
 public:
  static constexpr About about{"chunks", "1.0", "Makes spans the units that later stages label"};
  static constexpr Option<std::string> from{"from", "The layer of tags or spans, n-best or not"};
  static constexpr Option<std::string> separator{"separator", "What joins a chunk's words", ""};
  static constexpr auto context =
      Option<int>{"context", "The longest run of words in STAGE.before, .after and .ends", 3}
          .between(1, 16);
  static constexpr auto threshold =
      Option<double>{"threshold", "Drop alternatives to the best whose probability is lower", 0}
          .between(0, 1)
          .at_run_time();
  static constexpr auto options = std::tuple{from, separator, context, threshold};

  explicit Chunks(const Config& config)
      : separator_(config[separator]),
        context_(config[context]),
        min_score_(std::log(config[threshold])),
        source_(config.reads(from, Kind::labels | Kind::spans)),
        words_(config.reads("word", Kind::labels, Need::any_view)),
        text_(config.writes(Kind::labels, Rows::of_new_view)),
        first_(config.writes("first", Kind::labels, Rows::of_new_view)),
        last_(config.writes("last", Kind::labels, Rows::of_new_view)),
        before_(config.writes("before", Kind::attributes, Rows::of_new_view)),
        after_(config.writes("after", Kind::attributes, Rows::of_new_view)),
        ends_(config.writes("ends", Kind::attributes, Rows::of_new_view)) {}

  void run(const Batch& batch, Output& out) const override {
    const View parent = batch.view();
    const Layer words = batch[words_];
    const Layer source = batch[source_];
    labels::SpanReader reader(source,
                              source.kind() == Kind::labels
                                  ? std::optional(labels::TagSet::each_alone(source.dictionary()))
                                  : std::nullopt);
    std::vector<Range> ranges;
    ViewBuilder view;
    std::vector<Chunk> chunks;
    for (const auto sequence : parent.sequences()) {
      if (parent.rank(sequence) > 0 && parent.score(sequence) < min_score_) continue;
      const Indices all = parent.sequence(sequence);
      // A sequence that is a part of its sentence, such as one name, has no context beyond itself.
      const Range whole = all.empty() ? Range{} : root_range(parent, {all.first(), all.past()});
      const Indices sentence(whole.begin, whole.end);
      cover(all, reader.read(sequence), ranges);
      for (const Range units : ranges) {
        view.add_unit(units);
        const Range covered = root_range(parent, units);
        chunks.push_back({covered.begin, covered.end, sentence});
      }
      view.end_sequence(sequence, parent.rank(sequence), parent.score(sequence));
    }
    out.write(view);
    write_layers(chunks, words, out);
  }

 private:
  // In words, signed because a run beside it may start before the batch.
  struct Chunk {
    std::int64_t first;
    std::int64_t past;
    Indices sentence;
  };

  void write_layers(const std::vector<Chunk>& chunks, Layer words, Output& out) const {
    const auto write_labels = [&](Writes port, const auto& run_of) {
      if (!out.wants(port)) return;
      Phrases<Labels> layer(words, separator_);
      for (const Chunk& chunk : chunks) {
        const auto [first, past] = run_of(chunk);
        layer.add_run(first, past, chunk.sentence);
      }
      out.write(port, layer);
    };
    write_labels(text_, [](const Chunk& c) { return std::pair(c.first, c.past); });
    write_labels(first_, [](const Chunk& c) { return std::pair(c.first, c.first + 1); });
    write_labels(last_, [](const Chunk& c) { return std::pair(c.past - 1, c.past); });

    const auto write_runs = [&](Writes port, const auto& add_runs_of_size) {
      if (!out.wants(port)) return;
      Phrases<Attributes> layer(words, separator_);
      for (const Chunk& chunk : chunks) {
        for (int size = 1; size <= context_; ++size) add_runs_of_size(size, chunk, layer);
        layer.end_unit();
      }
      out.write(port, layer);
    };
    // A run takes in at most one place beyond its sentence.
    write_runs(before_, [](int size, const Chunk& c, auto& layer) {
      if (c.first - size + 1 >= c.sentence.first())
        layer.add_run(c.first - size, c.first, c.sentence);
    });
    write_runs(after_, [](int size, const Chunk& c, auto& layer) {
      if (c.past + size - 1 <= c.sentence.past()) layer.add_run(c.past, c.past + size, c.sentence);
    });
    write_runs(ends_, [](int size, const Chunk& c, auto& layer) {
      const std::int64_t first = c.sentence.first();
      const std::int64_t past = c.sentence.past();
      if (size > past - first) return;
      layer.add_run(first - 1, first + size, c.sentence);
      layer.add_run(past - size, past + 1, c.sentence);
    });
  }

  std::string separator_;
  int context_;
  double min_score_;
  Reads source_;
  Reads words_;
  Writes text_;
  Writes first_;
  Writes last_;
  Writes before_;
  Writes after_;
  Writes ends_;
};

}  // namespace

TAGLINE_PLUGIN(Chunks)
