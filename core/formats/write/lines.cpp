// Tokens as "word/TAG": a document a line in `lines`, and a sentence a line in `slash`.
#include <algorithm>
#include <utility>

#include "core/formats/write/token_column.hpp"

namespace tagline::core {
namespace {

// Only the word may hold the separator, or the parts could not be told apart.
bool escape_tag(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  const bool is_exact = escape_item(text, out);
  if (text.find('/', 1) == std::string_view::npos) return is_exact;
  std::ranges::replace(std::span(out).subspan(start + 1), '/', '|');
  return false;
}

class LinesWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    const bool is_slash = options().format == Format::slash;
    std::vector<TokenColumn> columns;
    std::vector<std::size_t> values;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      if (layers[layer].kind() == Kind::values && !is_slash) {
        values.push_back(layer);
      } else {
        const bool is_tag = layers.size() > 1 && layer_name(layer) != "word";
        columns.emplace_back(*this, documents, layers, layer, is_tag ? escape_tag : escape_item);
      }
    }
    for (const auto line :
         is_slash ? sentences_of_batch(documents) : Indices(0, documents.document_count())) {
      const Indices sentences = is_slash ? Indices(line, line + 1) : sentences_of(documents, line);
      const std::size_t start = out.size();
      write_tokens(columns, tokens_of(documents, sentences), out);
      for (const std::size_t layer : values) write_values(layers, layer, sentences, out);
      if (out.size() > start) out.pop_back();
      out += '\n';
      spill();
    }
  }

 private:
  // Each of these two ends what it writes with a tab.
  static void write_tokens(const std::vector<TokenColumn>& columns, Indices tokens,
                           std::string& out) {
    if (columns.empty() || tokens.empty()) return;
    for (const auto token : tokens) {
      for (const TokenColumn& column : columns) out.append(column[token]) += '/';
      out.back() = ' ';
    }
    out.back() = '\t';
  }

  void write_values(std::span<const Layer> layers, std::size_t index, Indices sentences,
                    std::string& out) const {
    const Layer layer = layers[index];
    for (const auto sequence : sequences_under(layer.view(), sentences)) {
      for (const auto item : layer.items(sequence)) {
        const std::string_view value = layer.name(item);
        if (!value.empty() && !escape_cell(value, out)) report(Loss::characters, index);
        out += '\t';
      }
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_lines_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<LinesWriter>(options, std::move(warn));
}

}  // namespace tagline::core
