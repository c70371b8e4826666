#include "core/eval/raw_evaluation.hpp"

#include <algorithm>
#include <tagline/labels/spans.hpp>

#include "core/eval/raw_text.hpp"
#include "core/eval/text_spans.hpp"
#include "core/io/strings.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::core {
namespace {

// Gold, or what the pipeline made of the text.
struct Side {
  LayerSet layers;
  std::vector<Range> tokens;

  Range bytes(std::uint32_t first, std::uint32_t past) const {
    return {tokens[first].begin, tokens[past - 1].end};
  }
};

Side predict(const Pipeline& pipeline, const RawText& raw, const Wants& wants,
             const Context& context) {
  std::vector<std::string_view> texts;
  texts.reserve(raw.paragraphs.size());
  for (const Range paragraph : raw.paragraphs) texts.push_back(slice(raw.text, paragraph));
  Documents documents = documents_from_texts(texts);
  Side side{Labeller(pipeline, wants, context).label(documents)};
  for (const auto document : Indices(0, documents.document_count())) {
    const std::uint32_t start = raw.paragraphs[document].begin;
    for (const auto token : document_tokens(documents, document)) {
      const Range bytes = documents.token_bytes(token);
      side.tokens.push_back({start + bytes.begin, start + bytes.end});
    }
  }
  return side;
}

TextSpans segments_of(const Side& side, std::string_view unit) {
  TextSpans spans;
  if (unit == "word") {
    for (const Range token : side.tokens) spans.push_back({token, std::string(unit)});
    return spans;
  }
  const View view = side.layers.root->get();
  for (const auto sentence : view.sequences()) {
    const Indices tokens = view.sequence(sentence);
    if (!tokens.empty()) {
      spans.push_back({side.bytes(tokens.first(), tokens.past()), std::string(unit)});
    }
  }
  return spans;
}

// A span for each token, of the type that is its label.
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

// Undoes the widening of offsets to whole tokens, which would hide the tokenizer's faults.
void narrow_to(const std::vector<Range>& spans, std::vector<Range>& tokens) {
  const auto token_around = [&](std::uint32_t byte) {
    const auto token = std::ranges::upper_bound(tokens, byte, {}, &Range::end);
    return token != tokens.end() && token->begin < byte ? &*token : nullptr;
  };
  for (const Range span : spans) {
    if (Range* token = token_around(span.begin)) token->begin = span.begin;
    if (Range* token = token_around(span.end)) token->end = span.end;
  }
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

// For each gold token, the label of the predicted token with the same bytes.
LayerPtr align_labels(const Side& gold, const Side& predicted, Layer labels) {
  LayerData aligned;
  for (const Range token : gold.tokens) {
    const auto same = std::ranges::lower_bound(predicted.tokens, token.begin, {}, &Range::begin);
    const bool has_same_token =
        same != predicted.tokens.end() && same->begin == token.begin && same->end == token.end;
    aligned.symbols.push_back(aligned.dictionary.intern(
        has_same_token ? labels.text(same - predicted.tokens.begin()) : "(mistokenized)"));
  }
  return seal(std::move(aligned), gold.layers.root);
}

class RawScorer {
 public:
  RawScorer(const Pipeline& pipeline, const Dataset& dataset, const Wants& wants,
            const Context& context)
      : raw_(rebuild_text(dataset, sequence_end_of(*pipeline.tokenizer(), context),
                          context.warner())),
        gold_{dataset.columns(), raw_.tokens},
        predicted_(predict(pipeline, raw_, wants, context)),
        context_(&context) {}

  void score_tokenization(Score& score) const {
    if (!raw_.has_gold_tokens) {
      context_->warn("words and sentences are not scored, as the data gives text without tokens");
      return;
    }
    if (score.target.layer == "token") {
      if (!raw_.multiword_tokens.empty())
        compare(surface_tokens(), segments_of(predicted_, "word"), score);
      return;
    }
    compare(segments_of(gold_, score.target.layer), segments_of(predicted_, score.target.layer),
            score);
  }

  void score_layer(Score& score, std::span<const std::uint8_t> known) const {
    const LayerPtr column = gold_.layers.find(score.target.gold.column);
    const Layer layer = predicted_.layers.find(score.target.layer)->get();
    if (column->get().kind() != Kind::labels ||
        (layer.kind() != Kind::labels && layer.kind() != Kind::spans)) {
      throw Failure("'{}' is neither labels nor spans, so it has no offsets; leave out --raw",
                    score.target.layer);
    }
    Side gold = gold_;
    if (const auto given = raw_.offset_spans.find(score.target.gold.column);
        given != raw_.offset_spans.end()) {
      narrow_to(given->second, gold.tokens);
    }
    const bool is_plain = layer.kind() == Kind::labels && !labels::TagSet(layer).has_spans() &&
                          !labels::TagSet(column->get()).has_spans();
    const auto read = is_plain ? plain_labels_of : spans_of;
    TextSpans expected = read(gold, column->get());
    TextSpans found = read(predicted_, layer);
    for (TextSpans* spans : {&expected, &found}) drop_unscored(gold, column->get(), *spans);
    compare(expected, found, score);
    if (is_plain) add_token_scores(column, align_labels(gold, predicted_, layer), known, score);
  }

 private:
  // The gold words, with those of each multiword token as one.
  TextSpans surface_tokens() const {
    TextSpans spans;
    auto run = raw_.multiword_tokens.begin();
    for (std::uint32_t first = 0, past = 0; first < gold_.tokens.size(); first = past) {
      while (run != raw_.multiword_tokens.end() && run->begin < first) ++run;
      past = run != raw_.multiword_tokens.end() && run->begin == first ? run->end : first + 1;
      spans.push_back({gold_.bytes(first, past), "word"});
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
  const Context* context_;
};

}  // namespace

std::vector<Target> tokenization_targets(const std::string& data) {
  return {{"token", {data, "word"}}, {"word", {data, "word"}}, {"sentence", {data, "word"}}};
}

bool is_tokenization(const Target& target) {
  return target.gold.column == "word" && contains({"token", "word", "sentence"}, target.layer);
}

void score_from_text(const Pipeline& pipeline, const Dataset& dataset, const Wants& wants,
                     std::span<const std::uint8_t> known, const std::vector<Score*>& scores,
                     const Context& context) {
  if (pipeline.tokenizer() == nullptr) {
    throw Failure("the pipeline has no tokenizer (a stage named 'word'); leave out --raw");
  }
  if (const Names inputs = inputs_for(pipeline, wants); !inputs.empty()) {
    throw Failure("the pipeline needs the input '{}', which raw text lacks; leave out --raw",
                  inputs[0]);
  }
  const RawScorer scorer(pipeline, dataset, wants, context);
  for (Score* score : scores) {
    is_tokenization(score->target) ? scorer.score_tokenization(*score)
                                   : scorer.score_layer(*score, known);
  }
}

}  // namespace tagline::core
