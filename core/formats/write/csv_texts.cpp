// The rows of a table of texts as they were written, each with a further cell for each layer.
#include "core/formats/write/json_text.hpp"
#include "core/io/line_source.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class CsvTextsWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  bool shows_scores() const override { return true; }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    const Verbatim& table = documents.verbatim;
    // A table of one column has no separator, and so may have commas outside quotes.
    const char separator = table.separator != '\0' ? table.separator : ',';
    std::size_t copied = 0;
    const auto copy_until = [&](std::size_t end) {
      out.append(table.bytes, copied, end - copied);
      copied = end;
    };
    if (table.header_end) {
      copy_until(*table.header_end);
      add_names(table.header, separator, out);
    }
    std::string cell;
    for (const auto document : Indices(0, documents.document_count())) {
      const Verbatim::Place place = table.places[document];
      if (table.separator == '\0' && !place.is_quoted &&
          documents.text[document].find(',') != std::string_view::npos) {
        copy_until(place.text);
        add_quoted(documents.text[document], out);
        copied = place.end;
      }
      copy_until(place.end);
      out.append(place.missing_cells, separator);
      for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layer_name(index) == "word") continue;
        cell.clear();
        describe(documents, document, layers, index, JsonText(cell));
        cell.pop_back();
        add_quoted(cell, out += separator);
      }
      spill();
    }
    copy_until(table.bytes.size());
  }

 private:
  static void add_quoted(std::string_view text, std::string& out) {
    out += '"';
    for (const char byte : text) out.append(byte == '"' ? 2 : 1, byte);
    out += '"';
  }

  void add_names(const Names& header, char separator, std::string& out) const {
    for (const ShownLayer& layer : options().layers) {
      if (layer.name == "word") continue;
      std::string name = layer.name;
      while (contains(header, name)) name += "_predicted";
      out += separator;
      out += name;
    }
  }

  // As a reader of the table gets it, with its own line ends.
  static std::string cell_as_written(const Documents& documents, std::uint32_t document) {
    const Verbatim::Place place = documents.verbatim.places[document];
    const std::string_view rest = std::string_view(documents.verbatim.bytes).substr(place.text);
    const std::size_t size = verbatim_size(rest, documents.text[document], place.is_quoted);
    std::string cell;
    for (std::size_t at = 0; at < size; at += place.is_quoted && rest[at] == '"' ? 2 : 1)
      cell += rest[at];
    return cell;
  }

  // A list, in JSON, which no spreadsheet takes for a formula.
  void describe(const Documents& documents, std::uint32_t document, std::span<const Layer> layers,
                std::size_t index, JsonText json) const {
    const Layer layer = layers[index];
    json.raw("[");
    if (layer.kind() == Kind::spans) {
      const std::string_view text = documents.text[document];
      const std::string cell = cell_as_written(documents, document);
      CodePointCounter points(cell);
      std::uint32_t in_text = 0;
      std::size_t in_cell = 0;  // the same place
      std::vector<float> scores;
      std::size_t count = 0;
      for (const OffsetSpan& span : offset_spans(documents, document, layers, index, &scores)) {
        const auto size_in_cell = [&](std::size_t at, Range bytes) {
          return verbatim_size(std::string_view(cell).substr(at), slice(text, bytes));
        };
        if (span.bytes.begin < in_text) in_cell = in_text = 0;
        in_cell += size_in_cell(in_cell, {in_text, span.bytes.begin});
        in_text = span.bytes.begin;
        const std::string_view own =
            std::string_view(cell).substr(in_cell, size_in_cell(in_cell, span.bytes));
        json.raw("{").key("text").string(own).key("type").string(span.type);
        json.key("start").integer(points.before(in_cell));
        json.key("end").integer(points.before(in_cell + own.size()));
        if (!scores.empty()) json.key("score").real(scores[count++]);
        json.close('}');
      }
    } else if (layer.kind() == Kind::values) {
      for (const auto sequence : sequences_under(layer.view(), sentences_of(documents, document))) {
        if (!layer.items(sequence).empty()) json.string(layer.name(layer.items(sequence).first()));
      }
    } else if (layer.kind() == Kind::labels && layer.view().is_root()) {
      for (const auto token : document_tokens(documents, document))
        json.raw("[").string(documents.word(document, token)).string(layer.text(token)).close(']');
    } else {
      report(Loss::layer, index);
    }
    json.close(']');
  }
};

}  // namespace

std::unique_ptr<Writer> make_csv_texts_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<CsvTextsWriter>(options, std::move(warn));
}

}  // namespace tagline::core
