#include "core/formats/write/token_column.hpp"

#include <algorithm>
#include <optional>
#include <tagline/labels/spans.hpp>
#include <utility>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Loss = FormatWriter::Loss;

// Turns one layer into labels on the root's tokens.
class Flattener {
 public:
  Flattener(const FormatWriter& writer, const Documents& documents, Layer layer, std::size_t index)
      : writer_(writer), documents_(documents), layer_(layer), index_(index) {
    if (!contains(writer.options().ranked_tags, writer.layer_name(index))) return;
    tag_set_ = labels::TagSet::each_alone(layer.dictionary());
  }

  // How many columns of tags each sentence needs, once spans have been flattened.
  std::vector<std::uint32_t> level_counts;

  LayerData flatten(std::uint32_t alternative) {
    const bool is_spans = layer_.kind() == Kind::spans;
    flat_.symbols.assign(documents_.tokens.size(), flat_.dictionary.intern(is_spans ? "O" : "_"));
    if (is_spans) tag_symbols_.assign((layer_.dictionary().size() + 1) * positions, unspelt);
    for (const auto sentence : sentences_of_batch(documents_)) {
      if (is_spans) {
        add_tags(sentence, writer_.level_of(index_) + alternative);
      } else if (layer_.kind() == Kind::values) {
        add_values(sentence);
      } else {
        add_units(sentence, alternative);
      }
    }
    return std::move(flat_);
  }

 private:
  static constexpr std::size_t positions = 5;
  static constexpr Symbol unspelt = ~Symbol{0};

  void add_tags(std::uint32_t sentence, std::size_t level) {
    const Indices tokens = sentence_tokens(documents_, sentence);
    collect_spans(layer_, {sentence, sentence + 1}, shown_);
    spans_.clear();
    levels_.clear();
    for (const ShownSpan& span : shown_) {
      const std::uint32_t begin = span.tokens.begin - tokens.first();
      if (span.rank > 0) {
        writer_.report(Loss::alternatives, index_);
      } else if (levels_.place(span.tokens.begin, span.tokens.end) == level) {
        spans_.push_back({begin, span.tokens.end - tokens.first(), layer_.symbol(span.item)});
      }
    }
    level_counts.push_back(static_cast<std::uint32_t>(levels_.count()));
    if (levels_.count() > 1) check_room(tokens);
    tags_.resize(tokens.size());
    labels::encode(spans_, writer_.options().scheme, tags_);
    for (const auto token : tokens) flat_.symbols[token] = symbol_of(tags_[token - tokens.first()]);
  }

  void check_room(Indices tokens) const {
    const WriteOptions& options = writer_.options();
    const std::string& name = writer_.layer_name(index_);
    const auto count = std::ranges::count(options.layers, name, &ShownLayer::name);
    if (options.format == Format::conll || std::cmp_less_equal(levels_.count(), count)) return;
    throw Failure(
        "{}:{}: spans of '{}' overlap, so their tags need {} columns; use --to conll, jsonl or "
        "brat{}",
        documents_.source, documents_.line_of(tokens.first()), name, levels_.count(),
        is_conllu(options.format) ? "" : ", or name the layer that often in --layers");
  }

  Symbol symbol_of(labels::Tag tag) {
    Symbol& symbol = tag_symbols_[tag.type * positions + static_cast<std::size_t>(tag.position)];
    if (symbol == unspelt) {
      symbol =
          flat_.dictionary.intern(tag.position == labels::Position::outside
                                      ? "O"
                                      : labels::spell(tag.position, layer_.dictionary()[tag.type],
                                                      writer_.options().scheme));
    }
    return symbol;
  }

  void add_values(std::uint32_t sentence) {
    const View view = layer_.view();
    for (const auto sequence : sequences_under(view, {sentence, sentence + 1})) {
      const Indices units = view.sequence(sequence);
      if (units.empty() || layer_.items(sequence).empty()) continue;
      const Range tokens = root_range(view, {units.first(), units.past()});
      if (tokens.begin == tokens.end || flat_.symbols[tokens.begin] != 0) continue;
      flat_.symbols[tokens.begin] =
          flat_.dictionary.intern(layer_.name(layer_.items(sequence).first()));
    }
  }

  void add_units(std::uint32_t sentence, std::uint32_t alternative) {
    const Indices tokens = sentence_tokens(documents_, sentence);
    const Indices sequences = sequences_under(layer_.view(), {sentence, sentence + 1});
    if (alternative >= sequences.size()) return;
    if (sequences.size() > 1 && writer_.options().format != Format::conll) {
      writer_.report(Loss::alternatives, index_);
    }
    const std::uint32_t sequence = sequences.first() + alternative;
    if (!has_root_units(layer_.view(), sequence, tokens)) {
      writer_.report(Loss::other_units, index_);
      return;
    }
    std::uint32_t token = tokens.first();
    if (tag_set_) {
      const labels::Scheme scheme = writer_.options().scheme;
      tag_set_->read(layer_, layer_.view().sequence(sequence), tags_);
      labels::decode(tags_, spans_);
      labels::encode(spans_, scheme, tags_);
      for (const auto [position, type] : tags_) {
        flat_.symbols[token++] =
            flat_.dictionary.intern(position == labels::Position::outside
                                        ? "O"
                                        : labels::spell(position, tag_set_->types()[type], scheme));
      }
      return;
    }
    for (const auto unit : layer_.view().sequence(sequence)) {
      flat_.symbols[token++] = flat_.dictionary.intern(joined_items(unit));
    }
  }

  std::string_view joined_items(std::uint32_t unit) {
    if (layer_.kind() == Kind::labels) return layer_.text(unit);
    joined_.clear();
    for (const auto item : layer_.items(unit)) {
      joined_.append(joined_.empty() ? "" : "|").append(layer_.name(item));
      if (layer_.value(item) != 1) append_number(layer_.value(item), joined_ += ':');
    }
    return joined_.empty() ? std::string_view("_") : joined_;
  }

  const FormatWriter& writer_;
  const Documents& documents_;
  Layer layer_;
  std::size_t index_;
  LayerData flat_;  // symbol 0 is for tokens with nothing

  std::optional<labels::TagSet> tag_set_;
  std::vector<ShownSpan> shown_;
  labels::Levels levels_;
  std::vector<labels::Span> spans_;
  std::vector<labels::Tag> tags_;
  std::vector<Symbol> tag_symbols_;
  std::string joined_;
};

}  // namespace

bool escape_cell(std::string_view text, std::string& out) {
  const std::string_view inner = trimmed(text);
  bool is_exact = !inner.empty() && inner.size() == text.size();
  const std::size_t start = out.size();
  out.append(inner.empty() ? "_" : inner);
  for (char& byte : std::span(out).subspan(start)) {
    if (byte != '\t' && byte != '\n' && byte != '\r' && byte != '\0') continue;
    byte = ' ';
    is_exact = false;
  }
  return is_exact;
}

bool escape_item(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  const bool is_exact = escape_cell(text, out) && text.find(' ') == std::string_view::npos;
  std::ranges::replace(std::span(out).subspan(start), ' ', '_');
  return is_exact;
}

StringList escaped(const FormatWriter& writer, std::size_t layer, Dictionary dictionary,
                   Escape escape) {
  StringList strings;
  strings.starts.reserve(dictionary.size() + 1);
  for (const Symbol symbol : dictionary.symbols()) {
    if (!escape(dictionary[symbol], strings.bytes)) writer.report(Loss::characters, layer);
    strings.end_string();
  }
  return strings;
}

TokenColumn::TokenColumn(const FormatWriter& writer, const Documents& documents,
                         std::span<const Layer> layers, std::size_t layer, Escape escape,
                         std::uint32_t alternative) {
  const Layer shown = layers[layer];
  if (shown.kind() == Kind::labels && shown.view().is_root()) {
    symbols_.assign(shown.raw().symbols, shown.raw().symbols + shown.raw().row_count);
    strings_ = escaped(writer, layer, shown.dictionary(), escape);
  } else {
    Flattener flattener(writer, documents, shown, layer);
    LayerData flat = flattener.flatten(alternative);
    level_counts_ = std::move(flattener.level_counts);
    symbols_ = std::move(flat.symbols);
    strings_ = escaped(writer, layer, Dictionary(flat.dictionary.raw()), escape);
  }
  strings_.bytes.append(overrun, '\0');
}

}  // namespace tagline::core
