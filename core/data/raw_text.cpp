#include "core/data/raw_text.hpp"

#include <algorithm>
#include <optional>
#include <tagline/text/unicode.hpp>

#include "core/data/spacing.hpp"
#include "core/formats/multiword.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

bool marks_paragraph(std::string_view comments) {
  while (!comments.empty()) {
    const std::string_view line = take_until(comments, '\n');
    if (line.starts_with("# newpar") || is_newdoc(line) || is_docstart(line)) return true;
  }
  return false;
}

std::optional<std::string_view> text_comment(std::string_view comments) {
  while (!comments.empty()) {
    std::string_view line = take_until(comments, '\n');
    const std::string_view key = take_until(line, '=');
    if (key.starts_with('#') && trimmed(key.substr(1)) == "text") return trimmed(line);
  }
  return std::nullopt;
}

// Whether a text is more than its tokens with a space after each.
bool has_spacing(std::span<const Range> tokens) {
  return std::ranges::adjacent_find(
             tokens, [](Range a, Range b) { return b.begin != a.end + 1; }) != tokens.end();
}

class TextBuilder {
 public:
  TextBuilder(Layer words, SequenceEnd end) : spacing_(words), end_(end) {}

  void add(const Documents& part) {
    raw_.has_gold_tokens &= part.token_lines.size() == part.tokens.size();
    raw_.has_offsets &= !part.offset_columns.empty();
    add_multiword_tokens(part);
    if (has_json_records(part.format) || part.token_lines.empty()) {
      add_own_texts(part);
    } else {
      add_sentences(part);
    }
  }

  RawText finish(const Warn& warn) {
    if (misfits_ > 0) {
      warn(fmt::format(
          "{}: the words are not those of the '# text' above, so the text is made from the words "
          "(sentences like this: {})",
          first_misfit_, misfits_));
    }
    return std::move(raw_);
  }

 private:
  void start_paragraph() {
    raw_.text += '\n';
    raw_.paragraphs.push_back({size(), size()});
  }

  // Returns where `text` begins.
  std::uint32_t append(std::string_view text) {
    if (raw_.text.size() + text.size() >= INT32_MAX) {
      throw Failure("the data holds more than 2 GiB of text, too much to score from raw text");
    }
    const std::uint32_t begin = size();
    raw_.text += text;
    raw_.paragraphs.back().end = size();
    return begin;
  }

  void add_own_texts(const Documents& part) {
    std::vector<std::uint32_t> starts;
    for (const auto document : Indices(0, part.document_count())) {
      start_paragraph();
      const Indices all = document_tokens(part, document);
      const auto tokens = std::span(part.tokens).subspan(all.first(), all.size());
      if (!part.token_lines.empty() && !has_spacing(tokens)) {
        add_with_usual_spaces(tokens, part.text[document]);
        continue;
      }
      starts.push_back(append(part.text[document]));
      for (const auto token : document_tokens(part, document)) {
        raw_.tokens.push_back(shifted(part.tokens[token], starts.back()));
      }
    }
    for (const OffsetColumn& column : part.offset_columns) {
      raw_.has_offsets &= starts.size() == part.document_count();
      if (!raw_.has_offsets) break;
      auto& kept = raw_.offset_spans[column.name];
      for (const OffsetSpan& span : column.spans) {
        const std::string_view text = part.text[span.document];
        const std::string_view inner = text::visible_part(slice(text, span.bytes));
        if (inner.empty()) continue;
        const auto begin =
            static_cast<std::uint32_t>(inner.data() - text.data()) + starts[span.document];
        kept.push_back({{begin, begin + static_cast<std::uint32_t>(inner.size())}, span.type});
      }
    }
  }

  void add_multiword_tokens(const Documents& part) {
    for (const Range run : part.multiword_tokens)
      raw_.multiword_tokens.push_back(shifted(run, static_cast<std::uint32_t>(raw_.tokens.size())));
  }

  // Only where the file marks no paragraphs do the reader's documents stand in for them.
  void add_sentences(const Documents& part) {
    const bool has_marks = marks_paragraph(part.comments.bytes);
    for (const auto document : Indices(0, part.document_count())) {
      const Indices sentences = sentences_of(part, document);
      for (const auto sentence : sentences) {
        if (sentence == 0 || end_ == SequenceEnd::text ||
            (has_marks ? marks_paragraph(part.comments_above(sentence))
                       : sentence == sentences.first())) {
          start_paragraph();
        } else if (end_ == SequenceEnd::line) {
          append("\n");
        } else if (raw_.tokens.empty() ||
                   !joins_next_sentence(slice(raw_.text, raw_.tokens.back()))) {
          append(" ");
        }
        add_sentence(part, document, sentence);
      }
    }
  }

  void add_sentence(const Documents& part, std::uint32_t document, std::uint32_t sentence) {
    const Indices indices = sentence_tokens(part, sentence);
    if (indices.empty()) return;
    const auto tokens = std::span(part.tokens).subspan(indices.first(), indices.size());
    if (const auto text = text_comment(part.comments_above(sentence))) {
      if (add_located(tokens, part.text[document], *text)) return;
      if (misfits_++ == 0) {
        first_misfit_ = fmt::format("{}:{}", part.source, part.line_of(indices.first()));
      }
    }
    if (!has_spacing(tokens)) {
      add_with_usual_spaces(tokens, part.text[document]);
      return;
    }
    const Range whole{tokens.front().begin, std::ranges::max(tokens, {}, &Range::end).end};
    const std::uint32_t shift = append(slice(part.text[document], whole)) - whole.begin;
    for (const Range token : tokens) raw_.tokens.push_back(shifted(token, shift));
  }

  void add_with_usual_spaces(std::span<const Range> tokens, std::string_view source) {
    std::vector<std::string_view> words;
    for (const Range token : tokens) words.push_back(slice(source, token));
    const std::vector<bool> spaces = spacing_.spaces(words);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (spaces[i]) append(" ");
      const std::uint32_t begin = append(words[i]);
      raw_.tokens.push_back({begin, size()});
    }
  }

  // Adds `text` if it holds the tokens of `source` in their order.
  bool add_located(std::span<const Range> tokens, std::string_view source, std::string_view text) {
    const std::size_t tokens_before = raw_.tokens.size();
    std::uint32_t source_end = 0;
    std::uint32_t shift = 0;  // from `source` to `text`
    for (const Range token : tokens) {
      // The words of a multiword token may share its bytes, and then move together.
      if (token.begin >= source_end) {
        const std::size_t found = text.find(slice(source, token), source_end + shift);
        if (found == std::string_view::npos) {
          raw_.tokens.resize(tokens_before);
          return false;
        }
        shift = static_cast<std::uint32_t>(found) - token.begin;
        source_end = token.end;
      }
      raw_.tokens.push_back(shifted(token, shift + size()));
    }
    append(text);
    return true;
  }

  // Shifts wrap around, so one may be negative.
  static Range shifted(Range range, std::uint32_t by) { return {range.begin + by, range.end + by}; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(raw_.text.size()); }

  Spacing spacing_;
  SequenceEnd end_;
  RawText raw_;
  std::uint64_t misfits_ = 0;
  std::string first_misfit_;
};

}  // namespace

RawText rebuild_text(const Dataset& dataset, SequenceEnd end, const Warn& warn) {
  TextBuilder builder(dataset.columns().find("word")->get(), end);
  for (const Documents& part : dataset.parts()) builder.add(part);
  return builder.finish(warn);
}

void add_text_layers(const RawText& raw, LayerSet& layers) {
  LayerData spaces;
  LayerData tokens;
  auto paragraph = raw.paragraphs.begin();
  std::uint32_t reached = 0;
  const Indices words(0, static_cast<std::uint32_t>(raw.tokens.size()));
  for_each_token(words, raw.multiword_tokens, [&](std::uint32_t first, std::uint32_t past) {
    const Range bytes{std::max(raw.tokens[first].begin, reached), raw.tokens[past - 1].end};
    std::string_view space = slice(raw.text, {reached, bytes.begin});
    for (; paragraph != raw.paragraphs.end() && paragraph->begin <= bytes.begin; ++paragraph)
      space = "\n\n";
    reached = std::max(bytes.begin, bytes.end);
    spaces.symbols.push_back(spaces.dictionary.intern(space));
    tokens.symbols.push_back(tokens.dictionary.intern(slice(raw.text, {bytes.begin, reached})));
    spaces.symbols.resize(past, spaces.dictionary.intern(""));
    tokens.symbols.resize(past, tokens.dictionary.intern(""));
  });
  layers.layers[spaces_before] = seal(std::move(spaces), layers.root);
  layers.layers[whole_tokens] = seal(std::move(tokens), layers.root);
}

}  // namespace tagline::core
