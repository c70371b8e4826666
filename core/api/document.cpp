#include <algorithm>
#include <utility>

#include "core/api/errors.hpp"
#include "core/api/packed_document.hpp"
#include "core/formats/documents_builder.hpp"
#include "core/formats/write/shown.hpp"
#include "core/io/strings.hpp"

namespace tagline::runner {
namespace {

tagline::Layer find_layer(const auto& layers, const std::vector<core::ShownLayer>& shown,
                          std::string_view name, Kind kind) {
  const auto found = std::ranges::find(shown, name, &core::ShownLayer::name);
  if (found == shown.end()) {
    throw Error(
        fmt::format("the document has no layer '{}'{}", name,
                    core::suggest(name, core::transformed(shown, &core::ShownLayer::name))));
  }
  if (found == shown.begin()) {
    throw Error(fmt::format("layer 'word' holds labels, not {}", core::name_of(kind)));
  }
  const tagline::Layer layer(layers[static_cast<std::size_t>(found - shown.begin()) - 1]);
  if (layer.kind() != kind) {
    throw Error(fmt::format("layer '{}' holds {}, not {}", name, core::name_of(layer.kind()),
                            core::name_of(kind)));
  }
  return layer;
}

// A batch of one document, whose one column is the words.
core::Documents alone(const auto& packed) {
  core::DocumentsBuilder builder("document", packed.format, {"word"});
  builder.add_text(packed.text);
  for (const auto sentence : packed.root().sequences()) {
    for (const auto token : packed.root().sequence(sentence)) {
      builder.add_token(packed.tokens[token], 1);
      builder.add_label(0, packed.word(token));
    }
    builder.end_sentence();
  }
  builder.end_document(1);
  builder.batch().multiword_tokens = packed.multiword_tokens;
  builder.batch().respelt_words = packed.respelt_words;
  return builder.take();
}

std::string written(const auto& packed, const core::WriteOptions& options) {
  const auto writer = core::make_writer(options, {});
  core::Documents documents = alone(packed);
  const core::LayerPtr words =
      core::seal(std::move(documents.columns[0].data), core::seal(documents.sentences));
  std::vector layers{words->get()};
  for (const tagline_layer& layer : packed.layers) layers.emplace_back(layer);

  std::string out = writer->header();
  writer->write(documents, layers, out);
  return out + writer->footer();
}

}  // namespace

Document::Document(std::shared_ptr<const Packed> packed) : packed_(std::move(packed)) {}

std::string_view Document::text() const { return packed_->text; }

std::vector<Token> Document::tokens() const {
  const std::string_view whole = text();
  core::CodePointCounter points(whole);
  std::vector<Token> all;
  all.reserve(packed_->tokens.size());
  for (const auto [begin, end] : packed_->tokens) {
    all.push_back({whole.substr(begin, end - begin),
                   {begin, end},
                   {points.before(begin), points.before(end)}});
  }
  return all;
}

std::vector<Range> Document::sentences() const {
  std::vector<Range> all;
  for (const auto sentence : packed_->root().sequences()) {
    const Indices own = packed_->root().sequence(sentence);
    all.push_back({own.first(), own.past()});
  }
  return all;
}

std::vector<Label> Document::labels(std::string_view layer) const {
  if (layer == "word") {
    std::vector<Label> words;
    for (const auto token : packed_->root().units()) words.push_back({packed_->word(token)});
    return words;
  }
  const auto column = find_layer(packed_->layers, *packed_->shown, layer, Kind::labels);
  if (!column.view().is_root()) {
    throw Error(fmt::format("layer '{}' has not one label a token; write it as jsonl", layer));
  }
  const Indices own = packed_->root().units();
  std::vector<Label> all;
  all.reserve(own.size());
  for (const auto token : own) all.push_back({column.text(token), column.value(token)});
  return all;
}

std::vector<Span> Document::spans(std::string_view layer) const {
  const auto column = find_layer(packed_->layers, *packed_->shown, layer, Kind::spans);
  std::vector<core::ShownSpan> found;
  core::collect_spans(column, packed_->root().sequences(), found);
  std::erase_if(found, [](const core::ShownSpan& span) { return span.rank > 0; });
  if (found.empty()) return {};

  const std::vector<Token> words = tokens();
  std::vector<Span> all;
  all.reserve(found.size());
  for (const core::ShownSpan& span : found) {
    const Range covered{span.tokens.begin, span.tokens.end};
    const Token& first = words[covered.begin];
    const Token& last = words[covered.end - 1];
    all.push_back({.type = column.name(span.item),
                   .text = core::slice(text(), {first.bytes.begin, last.bytes.end}),
                   .tokens = covered,
                   .bytes = {first.bytes.begin, last.bytes.end},
                   .code_points = {first.code_points.begin, last.code_points.end},
                   .score = column.value(span.item)});
  }
  return all;
}

std::vector<std::vector<Label>> Document::values(std::string_view layer) const {
  const auto column = find_layer(packed_->layers, *packed_->shown, layer, Kind::values);
  std::vector<std::vector<Label>> all;
  for (const auto sentence : packed_->root().sequences()) {
    auto& ranked = all.emplace_back();
    for (const auto sequence : core::sequences_under(column.view(), {sentence, sentence + 1})) {
      for (const auto item : column.items(sequence)) {
        ranked.push_back({column.name(item), column.value(item)});
      }
    }
  }
  return all;
}

Vectors Document::vectors(std::string_view layer) const {
  const auto column = find_layer(packed_->layers, *packed_->shown, layer, Kind::attributes);
  if (column.width() == 0) throw Error(fmt::format("layer '{}' is not dense", layer));
  Vectors all{column.width()};
  for (const auto unit : column.view().units()) {
    for (const auto item : column.items(unit)) {
      if (column.name(item) != "none") all.numbers.push_back(column.value(item));
    }
    all.numbers.resize((unit + std::size_t{1}) * all.width);
  }
  return all;
}

std::string Document::format(std::string_view name) const {
  return with_public_errors([&] {
    core::Names formats = core::writable_formats();
    std::erase(formats, "brat");  // which is a folder
    if (!core::contains(formats, name)) {
      throw core::Failure("there is no format '{}' to write{}", name, core::suggest(name, formats));
    }
    return written(*packed_, {*core::parse_format(name), *packed_->shown});
  });
}

std::string Document::redacted(bool hides_mentions) const {
  return with_public_errors([&] {
    std::string text = written(*packed_, {.format = core::Format::redacted,
                                          .layers = *packed_->shown,
                                          .hides_mentions = hides_mentions});
    text.pop_back();  // the end of its line
    return text;
  });
}

std::vector<float> Document::sentence_scores(std::string_view layer) const {
  const auto found = std::ranges::find(*packed_->shown, layer, &core::ShownLayer::name);
  const auto column = find_layer(packed_->layers, *packed_->shown, layer,
                                 found != packed_->shown->end() ? found->kind : Kind::labels);
  if (!column.view().is_root()) return {};
  return {column.raw().sequence_scores,
          column.raw().sequence_scores + column.raw().sequence_score_count};
}

}  // namespace tagline::runner
