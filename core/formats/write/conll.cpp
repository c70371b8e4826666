#include <algorithm>
#include <deque>
#include <utility>

#include "core/formats/document_marks.hpp"
#include "core/formats/write/token_column.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// A row that began with "# " would be read back as a comment.
bool escape_first_cell(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  const bool is_exact = escape_cell(text, out);
  if (!std::string_view(out).substr(start).starts_with("# ")) return is_exact;
  out[start + 1] = '_';
  return false;
}

// A word that is a space can stand before a tab.
bool escape_first_word(std::string_view text, std::string& out) {
  if (text.empty() || text.find_first_not_of(' ') != std::string_view::npos) {
    return escape_first_cell(text, out);
  }
  out.append(text);
  return true;
}

// A tab after a lone column tells the reader that its spaces do not separate columns.
bool escape_only_cell(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  const bool is_exact = escape_first_cell(text, out);
  if (out.find(' ', start) != std::string::npos) out += '\t';
  return is_exact;
}

class ConllWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    std::vector<TokenColumn> columns;
    std::vector<Alternatives> further;
    std::vector<DeeperLevels> deeper;
    Escape first = layer_name(0) == "word" ? escape_first_word : escape_first_cell;
    if (layers.size() == 1) first = escape_only_cell;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      if (layers[layer].kind() == Kind::labels && !layers[layer].view().is_root()) {
        further.push_back({layer, {}});
      } else {
        columns.emplace_back(*this, documents, layers, layer, layer == 0 ? first : escape_cell);
        const bool is_last = std::ranges::count(std::span(options().layers).subspan(layer),
                                                layer_name(layer), &ShownLayer::name) == 1;
        if (layers[layer].kind() == Kind::spans && is_last)
          deeper.push_back({layer, columns.size() - 1});
      }
    }

    std::vector<const TokenColumn*> row;
    for (const auto sentence : sentences_of_batch(documents)) {
      row.clear();
      for (const TokenColumn& column : columns) row.push_back(&column);
      write_comments(documents.comments_above(sentence), out);
      for (auto& levels : deeper) {
        const std::size_t count = columns[levels.last_named].level_count(sentence);
        for (std::size_t i = 0; level_of(levels.layer) + 1 + i < count; ++i) {
          if (i == levels.columns.size())
            levels.columns.emplace_back(*this, documents, layers, levels.layer, escape_cell, i + 1);
          row.push_back(&levels.columns[i]);
          report(Loss::levels, levels.layer);
        }
      }
      for (auto& list : further) add_alternatives(documents, layers, sentence, list, row, out);
      write_rows(row, sentence_tokens(documents, sentence), out);
      spill();
    }
    write_comments(documents.comments.unended(), out);
  }

 private:
  // Spans inside others, past the columns that are named for their layer. A stream does not show
  // how many it will need, so only the sentences that need them have them, after the named ones.
  struct DeeperLevels {
    std::size_t layer;
    std::size_t last_named;
    std::deque<TokenColumn> columns;
  };

  // Labels on a derived view, such as an n-best list. Sentences differ in how many they have, so
  // they come after all other columns, and a comment gives the score of each.
  struct Alternatives {
    std::size_t layer;
    std::vector<TokenColumn> columns;
  };

  void add_alternatives(const Documents& documents, std::span<const Layer> layers,
                        std::uint32_t sentence, Alternatives& list,
                        std::vector<const TokenColumn*>& row, std::string& out) const {
    const View view = layers[list.layer].view();
    const Indices sequences = sequences_under(view, {sentence, sentence + 1});
    const bool fits = !sequences.empty() &&
                      has_root_units(view, sequences.first(), sentence_tokens(documents, sentence));
    const std::uint32_t count = fits ? sequences.size() : 1;
    while (list.columns.size() < count) {
      list.columns.emplace_back(*this, documents, layers, list.layer, escape_cell,
                                static_cast<std::uint32_t>(list.columns.size()));
    }
    for (const auto i : Indices(0, count)) row.push_back(&list.columns[i]);
    if (!fits || view.raw().scores == nullptr) return;
    out.append("# ").append(layer_name(list.layer)).append(" =");
    for (const auto sequence : sequences) append_number(view.score(sequence), out += ' ');
    out += '\n';
  }

  static void write_rows(const std::vector<const TokenColumn*>& row, Indices tokens,
                         std::string& out) {
    std::size_t size = row.size() * tokens.size();
    for (const TokenColumn* column : row) {
      for (const auto token : tokens) size += (*column)[token].size();
    }
    const std::size_t start = out.size();
    out.resize(start + size + TokenColumn::overrun);
    char* target = out.data() + start;
    for (const auto token : tokens) {
      for (const TokenColumn* column : row) {
        target = column->copy(token, target);
        *target++ = '\t';
      }
      target[-1] = '\n';
    }
    out.resize(start + size);
    out += '\n';
  }

  void write_comments(std::string_view comments, std::string& out) const {
    while (!comments.empty()) {
      const std::string_view line = take_until(comments, '\n');
      if (is_docstart(line)) {
        // As wide as the other rows, for tools that count columns.
        out.append(docstart);
        for (std::size_t i = 1; i < options().layers.size(); ++i) out.append("\tO");
        out.append("\n\n");
      } else {
        out.append(line) += '\n';
      }
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_conll_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<ConllWriter>(options, std::move(warn));
}

}  // namespace tagline::core
