#include "core/eval/raw_evaluation.hpp"

#include <algorithm>
#include <tagline/labels/spans.hpp>

#include "core/batch/span_tags.hpp"
#include "core/data/raw_text.hpp"
#include "core/eval/text_spans.hpp"
#include "core/io/strings.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::core {
namespace {

Side predict(const Pipeline& pipeline, const RawText& raw, const Wants& wants,
             const Context& context) {
  std::vector<std::string_view> texts;
  texts.reserve(raw.paragraphs.size());
  for (const Range paragraph : raw.paragraphs) texts.push_back(slice(raw.text, paragraph));
  Documents documents = documents_from_texts(texts);
  Side side{Labeller(pipeline, wants, context).label(documents)};
  side.multiword_tokens = documents.multiword_tokens;
  for (const auto document : Indices(0, documents.document_count())) {
    const std::uint32_t start = raw.paragraphs[document].begin;
    for (const auto token : document_tokens(documents, document)) {
      const Range bytes = documents.token_bytes(token);
      side.tokens.push_back({start + bytes.begin, start + bytes.end});
    }
  }
  return side;
}

TextSpans of_type(std::string_view type, const std::vector<Range>& ranges) {
  TextSpans spans;
  for (const Range bytes : ranges) spans.push_back({bytes, std::string(type)});
  return spans;
}

// A span for each word, of the type that is its label.
TextSpans plain_labels_of(const Side& side, Layer layer) {
  TextSpans spans;
  for (const auto token : layer.view().units()) {
    spans.push_back({side.tokens[token], std::string(layer.text(token))});
  }
  return spans;
}

// From a layer of spans or of span tags.
TextSpans spans_of(const Side& side, Layer layer) {
  TextSpans spans;
  labels::SpanReader reader(layer);
  for (const auto sentence : layer.view().sequences()) {
    const std::uint32_t first = layer.view().sequence(sentence).first();
    for (const labels::Span span : reader.read(sentence)) {
      if (span.begin == span.end) continue;
      spans.push_back(
          {side.bytes(first + span.begin, first + span.end), std::string(reader.type_of(span))});
    }
  }
  return spans;
}

// As the files gave them: widening them to whole tokens would hide the tokenizer's faults.
TextSpans exact_spans(const TextSpans& given, const DataSpec& spec) {
  TextSpans spans;
  for (const TextSpan& span : given) {
    if (auto type = spec.relabelled_type(span.type))
      spans.push_back({span.bytes, std::move(*type)});
  }
  const auto key = [](const TextSpan& span) {
    return std::tie(span.bytes.begin, span.bytes.end, span.type);
  };
  std::ranges::sort(spans, {}, key);
  spans.erase(std::ranges::unique(spans, {}, key).begin(), spans.end());
  return spans;
}

// Nothing can be right or wrong at a token whose gold label is unknown.
void drop_unscored(const Side& gold, Layer column, TextSpans& spans) {
  std::vector<Range> unscored;
  for (const auto token : column.view().units()) {
    if (column.text(token) == labels::unknown_label) unscored.push_back(gold.tokens[token]);
  }
  std::erase_if(spans, [&](const TextSpan& span) {
    const auto next = std::ranges::upper_bound(unscored, span.bytes.begin, {}, &Range::end);
    return next != unscored.end() && next->begin < span.bytes.end;
  });
}

constexpr std::string_view mistokenized = "(mistokenized)";

// For each gold word, the label of the predicted word that stands for it.
LayerPtr align_labels(const Side& gold, const std::vector<WordPair>& pairs, Layer labels) {
  LayerData aligned;
  for (const WordPair pair : pairs) {
    if (aligned.symbols.size() < pair.gold)
      aligned.symbols.resize(pair.gold, aligned.dictionary.intern(mistokenized));
    aligned.symbols.push_back(aligned.dictionary.intern(labels.text(pair.predicted)));
  }
  if (aligned.symbols.size() < gold.tokens.size())
    aligned.symbols.resize(gold.tokens.size(), aligned.dictionary.intern(mistokenized));
  return seal(std::move(aligned), gold.layers.root);
}

class RawScorer {
 public:
  RawScorer(const Pipeline& pipeline, const DataSpec& spec, const Dataset& dataset,
            const Wants& wants, const Context& context)
      : raw_(rebuild_text(dataset, sequence_end_of(*pipeline.tokenizer(), context),
                          context.warner())),
        gold_{dataset.columns(), raw_.tokens, raw_.multiword_tokens},
        predicted_(predict(pipeline, raw_, wants, context)),
        pairs_(align_words(gold_, predicted_)),
        spec_(&spec),
        context_(&context) {}

  std::pair<Side, Side> sides() const { return {gold_, predicted_}; }

  void score_tokenization(Score& score) const {
    if (!raw_.has_gold_tokens) {
      context_->warn("words and sentences are not scored, as the data gives text without tokens");
      return;
    }
    const std::string& unit = score.target.layer;
    if (unit == "word") {
      compare(of_type(unit, gold_.tokens), aligned(of_type(unit, predicted_.tokens)), score);
    } else if (unit == "sentence") {
      compare(of_type(unit, gold_.sentences()), of_type(unit, predicted_.sentences()), score);
    } else if (!gold_.multiword_tokens.empty()) {
      compare(of_type("word", gold_.surface_tokens()), of_type("word", predicted_.surface_tokens()),
              score);
    }
  }

  void score_layer(Score& score, std::span<const std::uint8_t> known) const {
    const std::string& name = score.target.gold.column;
    const LayerPtr column = quoted_if_text(name, gold_.layers.find(name));
    const LayerPtr predicted = quoted_if_text(name, predicted_.layers.find(score.target.layer));
    const Layer layer = predicted->get();
    if (column->get().kind() != Kind::labels ||
        (layer.kind() != Kind::labels && layer.kind() != Kind::spans)) {
      throw Failure("'{}' is neither labels nor spans, so it has no offsets; leave out --raw",
                    score.target.layer);
    }
    const bool is_plain = layer.kind() == Kind::labels && !labels::TagSet(layer).has_spans() &&
                          !labels::TagSet(column->get()).has_spans();
    const auto read = is_plain ? plain_labels_of : spans_of;
    const auto given = raw_.offset_spans.find(name);
    TextSpans expected =
        raw_.has_offsets && given != raw_.offset_spans.end()
            ? exact_spans(given->second, *spec_)
            : read(gold_, (has_inner_spans(column) ? all_spans(column) : column)->get());
    TextSpans found = read(predicted_, layer);
    if (is_plain) found = aligned(std::move(found));
    for (TextSpans* spans : {&expected, &found}) drop_unscored(gold_, column->get(), *spans);
    compare(expected, found, score);
    if (is_plain) add_token_scores(column, align_labels(gold_, pairs_, layer), known, score);
  }

 private:
  // In a multiword token, bytes do not tell words apart. So of a span for each predicted word,
  // those that stand for a gold word move to its bytes, and no other may match one.
  TextSpans aligned(TextSpans spans) const {
    auto pair = pairs_.begin();
    for (std::uint32_t word = 0; word < spans.size(); ++word) {
      const Range bytes = spans[word].bytes;
      if (pair != pairs_.end() && pair->predicted == word) {
        spans[word].bytes = gold_.tokens[pair++->gold];
        continue;
      }
      const auto same = std::ranges::equal_range(gold_.tokens, bytes.begin, {}, &Range::begin);
      if (std::ranges::count(same, bytes.end, &Range::end) > 0) spans[word].type = mistokenized;
    }
    return spans;
  }

  void compare(const TextSpans& gold, const TextSpans& predicted, Score& score) const {
    std::tie(score.gold, score.predicted) = as_layers(raw_, gold, predicted);
    fill_in(score, {}, *context_);
  }

  // Plain labels also keep the headline numbers that they have on gold tokens.
  void add_token_scores(const LayerPtr& gold, const LayerPtr& aligned,
                        std::span<const std::uint8_t> known, Score& score) const {
    const LayerPtr counts = score.evaluator->count(gold, aligned, known, *context_);
    const Diagnostics brief =
        score.evaluator->summarise(counts->get(), sum_counts(counts->get()), true, *context_);
    auto& numbers = score.diagnostics.numbers;
    numbers.insert(numbers.begin(), brief.numbers.begin(), brief.numbers.end());
  }

  RawText raw_;
  Side gold_;
  Side predicted_;
  std::vector<WordPair> pairs_;
  const DataSpec* spec_;
  const Context* context_;
};

}  // namespace

std::vector<Target> tokenization_targets(const std::string& data) {
  return {{"token", {data, "word"}}, {"word", {data, "word"}}, {"sentence", {data, "word"}}};
}

bool is_tokenization(const Target& target) {
  return target.gold.column == "word" && contains({"token", "word", "sentence"}, target.layer);
}

std::pair<Side, Side> score_from_text(const Pipeline& pipeline, const DataSpec& spec,
                                      const Dataset& dataset, const Wants& wants,
                                      std::span<const std::uint8_t> known,
                                      const std::vector<Score*>& scores, const Context& context) {
  if (pipeline.tokenizer() == nullptr) {
    throw Failure("the pipeline has no tokenizer (a stage named 'word'); leave out --raw");
  }
  if (const Names inputs = inputs_for(pipeline, wants); !inputs.empty()) {
    throw Failure("the pipeline needs the input '{}', which raw text lacks; leave out --raw",
                  inputs[0]);
  }
  const RawScorer scorer(pipeline, spec, dataset, wants, context);
  for (Score* score : scores) {
    is_tokenization(score->target) ? scorer.score_tokenization(*score)
                                   : scorer.score_layer(*score, known);
  }
  return scorer.sides();
}

}  // namespace tagline::core
