#include <algorithm>
#include <utility>

#include "core/api/batches.hpp"
#include "core/api/errors.hpp"
#include "core/batch/gather.hpp"
#include "core/formats/documents_builder.hpp"
#include "core/formats/write/shown.hpp"
#include "core/io/strings.hpp"

namespace tagline::runner {
namespace {

tagline::Layer find_layer(const core::LayerSet& set, const std::vector<core::ShownLayer>& shown,
                          std::string_view name, Kind kind) {
  if (std::ranges::find(shown, name, &core::ShownLayer::name) == shown.end()) {
    throw Error(
        fmt::format("the document has no layer '{}'{}", name,
                    core::suggest(name, core::transformed(shown, &core::ShownLayer::name))));
  }
  const tagline::Layer layer = set.find(name)->get();
  if (layer.kind() != kind) {
    throw Error(fmt::format("layer '{}' holds {}, not {}", name, core::name_of(layer.kind()),
                            core::name_of(kind)));
  }
  return layer;
}

// One document as a batch of its own, with no columns.
core::Documents alone(const core::Documents& documents, std::uint32_t index) {
  core::DocumentsBuilder builder(documents.source, documents.format, {});
  builder.add_text(documents.text[index]);
  for (const auto sentence : sentences_of(documents, index)) {
    for (const auto token : sentence_tokens(documents, sentence)) {
      builder.add_token(documents.tokens[token], 1);
    }
    builder.end_sentence();
  }
  builder.end_document(1);
  return builder.take();
}

}  // namespace

Document::Document(std::shared_ptr<const Batch> batch, std::uint32_t index)
    : batch_(std::move(batch)), index_(index) {}

std::string_view Document::text() const { return batch_->documents.text[index_]; }

std::vector<Token> Document::tokens() const {
  const std::string_view whole = text();
  std::uint32_t byte = 0;
  std::uint32_t code_point = 0;
  const auto advance_to = [&](std::uint32_t end) {
    for (; byte < end; ++byte) code_point += core::starts_code_point(whole[byte]) ? 1 : 0;
    return code_point;
  };
  const Indices own = document_tokens(batch_->documents, index_);
  std::vector<Token> all;
  all.reserve(own.size());
  for (const auto token : own) {
    const auto [begin, end] = batch_->documents.tokens[token];
    all.push_back(
        {whole.substr(begin, end - begin), {begin, end}, {advance_to(begin), advance_to(end)}});
  }
  return all;
}

std::vector<Range> Document::sentences() const {
  const std::uint32_t zero = document_tokens(batch_->documents, index_).first();
  std::vector<Range> all;
  for (const auto sentence : sentences_of(batch_->documents, index_)) {
    const Indices own = sentence_tokens(batch_->documents, sentence);
    all.push_back({own.first() - zero, own.past() - zero});
  }
  return all;
}

std::vector<Label> Document::labels(std::string_view layer) const {
  const auto column = find_layer(batch_->layers, *batch_->shown, layer, Kind::labels);
  if (!column.view().is_root()) {
    throw Error(fmt::format("layer '{}' has not one label a token; write it as jsonl", layer));
  }
  const Indices own = document_tokens(batch_->documents, index_);
  std::vector<Label> all;
  all.reserve(own.size());
  for (const auto token : own) all.push_back({column.text(token), column.value(token)});
  return all;
}

std::vector<Span> Document::spans(std::string_view layer) const {
  const auto column = find_layer(batch_->layers, *batch_->shown, layer, Kind::spans);
  std::vector<core::ShownSpan> found;
  core::collect_spans(column, sentences_of(batch_->documents, index_), found);
  std::erase_if(found, [](const core::ShownSpan& span) { return span.rank > 0; });
  if (found.empty()) return {};

  const std::uint32_t zero = document_tokens(batch_->documents, index_).first();
  const std::vector<Token> words = tokens();
  std::vector<Span> all;
  all.reserve(found.size());
  for (const core::ShownSpan& span : found) {
    const Range covered{span.tokens.begin - zero, span.tokens.end - zero};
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
  const auto column = find_layer(batch_->layers, *batch_->shown, layer, Kind::values);
  std::vector<std::vector<Label>> all;
  for (const auto sentence : sentences_of(batch_->documents, index_)) {
    auto& ranked = all.emplace_back();
    for (const auto sequence : core::sequences_under(column.view(), {sentence, sentence + 1})) {
      for (const auto item : column.items(sequence)) {
        ranked.push_back({column.name(item), column.value(item)});
      }
    }
  }
  return all;
}

std::string Document::format(std::string_view name) const {
  return with_public_errors([&] {
    const core::Names formats = core::writable_formats();
    if (!core::contains(formats, name)) {
      throw core::Failure("there is no format '{}' to write{}", name, core::suggest(name, formats));
    }
    const auto writer = core::make_writer({*core::parse_format(name), *batch_->shown}, {});
    const core::Names names = core::transformed(*batch_->shown, &core::ShownLayer::name);
    const Indices own = sentences_of(batch_->documents, index_);
    const core::Slice slice{&batch_->layers, {own.first(), own.past()}};
    const core::LayerSet set = core::Gatherer({slice}).gather(names);
    const auto layers = core::transformed(names, [&](auto& each) { return set.find(each)->get(); });

    std::string out = writer->header();
    writer->write(alone(batch_->documents, index_), layers, out);
    return out + writer->footer();
  });
}

}  // namespace tagline::runner
