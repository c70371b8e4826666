#include "core/formats/csv.hpp"

#include <utility>

#include "core/formats/write/token_column.hpp"

namespace tagline::core {
namespace {

class CsvWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  // Without a byte-order mark, Excel reads the file in the system's own encoding.
  std::string header() const override {
    std::string names = fmt::format("\xEF\xBB\xBF{},{}", csv::sentence_key, csv::token_number);
    for (const ShownLayer& layer : options().layers) csv::write_cell(layer.name, names += ',');
    return names + '\n';
  }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    std::vector<TokenColumn> columns;
    columns.reserve(layers.size());
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      columns.emplace_back(*this, documents, layers, layer, csv::write_cell);
    }
    for (const auto document : Indices(0, documents.document_count())) {
      const Indices sentences = sentences_of(documents, document);
      for (const auto sentence : sentences) {
        const std::string key = fmt::format("d{}s{},", documents.documents_before + document + 1,
                                            sentence - sentences.first() + 1);
        const Indices tokens = sentence_tokens(documents, sentence);
        for (const auto token : tokens) {
          out.append(key).append(fmt::format_int(token - tokens.first() + 1).c_str());
          for (const TokenColumn& column : columns) (out += ',').append(column[token]);
          out += '\n';
          spill();
        }
      }
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_csv_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<CsvWriter>(options, std::move(warn));
}

}  // namespace tagline::core
