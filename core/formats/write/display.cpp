#include "core/formats/write/display.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <tuple>

#include "core/base/hash.hpp"
#include "core/base/printable.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {

bool escape_controls(std::string_view text, std::string& out) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  bool is_exact = true;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 point = 0;
    U8_NEXT(bytes, at, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    if (point < 0 || is_control(point)) {
      out.append(is_space(text[start]) ? " " : "\uFFFD");
      is_exact = false;
    } else {
      out.append(text.substr(start, at - start));
    }
  }
  return is_exact;
}

std::size_t colour_of(std::string_view type, std::size_t count) {
  // The commonest types are sure to differ.
  const Names usual{"PER", "LOC", "ORG", "MISC", "NP", "VP", "PP"};
  const auto found = std::ranges::find(usual, type);
  return (found != usual.end() ? found - usual.begin() : hash_of(type)) % count;
}

void require_words(const WriteOptions& options) {
  if (std::ranges::count(options.layers, "word", &ShownLayer::name) > 0) return;
  throw Failure("the format '{}' shows layers on the words; add 'word' to --layers",
                name_of(options.format));
}

Display::Display(const FormatWriter& writer, const Documents& documents,
                 std::span<const Layer> layers, Escape escape)
    : writer_(writer), documents_(documents) {
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer layer = layers[index];
    if (has_unit_rows(layer.kind())) {
      columns_.emplace(writer.layer_name(index) == "word" ? columns_.begin() : columns_.end(),
                       writer, documents, layers, index, escape);
      continue;
    }
    Listed listed{layer, index, "", escaped(writer, index, layer.dictionary(), escape)};
    escape(writer.layer_name(index), listed.name);
    (layer.kind() == Kind::spans ? spans_ : values_).push_back(std::move(listed));
  }
}

void Display::draw(std::uint32_t sentence) {
  const Indices tokens = sentence_tokens(documents_, sentence);
  collect_marks(sentence);
  draw_line(tokens, false);
  while (!marks_.empty()) draw_line(tokens, true);

  for (const Listed& listed : values_) {
    for (const auto sequence : sequences_under(listed.layer.view(), {sentence, sentence + 1})) {
      strings_.clear();
      for (const auto item : listed.layer.items(sequence)) {
        strings_.push_back(listed.strings[listed.layer.symbol(item)]);
      }
      if (!strings_.empty()) values(listed.name, strings_);
    }
  }
}

void Display::collect_marks(std::uint32_t sentence) {
  for (const auto& [layer, index, name, types] : spans_) {
    collect_spans(layer, {sentence, sentence + 1}, found_);
    for (const auto& [tokens, item, rank] : found_) {
      if (rank > 0) {
        writer_.report(FormatWriter::Loss::alternatives, index);
        continue;
      }
      marks_.push_back({tokens, name, types[layer.symbol(item)],
                        layer.has_values() ? std::optional(layer.value(item)) : std::nullopt});
    }
  }
  std::ranges::stable_sort(marks_, [](const Mark& a, const Mark& b) {
    return std::tie(a.tokens.begin, b.tokens.end) < std::tie(b.tokens.begin, a.tokens.end);
  });
}

void Display::draw_line(Indices tokens, bool is_repeat) {
  open_line(is_repeat);
  auto next = marks_.begin();
  auto left_over = marks_.begin();
  for (const auto token : tokens) {
    if (token > tokens.first()) {
      const auto& respelt = documents_.respelt_words;
      gap(documents_.tokens[token - 1].end != documents_.tokens[token].begin ||
          respelt.contains(token - 1) || respelt.contains(token));
    }
    for (; next != marks_.end() && next->tokens.begin <= token; ++next) {
      if (!open_.empty() && next->tokens.end > open_.back().tokens.end) {
        *left_over++ = *next;
      } else {
        open_span(open_.emplace_back(*next));
      }
    }
    draw_word(token, !is_repeat);
    for (; !open_.empty() && open_.back().tokens.end == token + 1; open_.pop_back()) {
      close_span(open_.back());
    }
  }
  marks_.erase(left_over, marks_.end());
  close_line();
}

void Display::draw_word(std::uint32_t token, bool with_tags) {
  strings_.clear();
  for (std::size_t column = 1; with_tags && column < columns_.size(); ++column) {
    strings_.push_back(columns_[column][token]);
  }
  word(columns_.front()[token], strings_);
}

}  // namespace tagline::core
