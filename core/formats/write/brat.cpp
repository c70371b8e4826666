// Each document as three parts, for Output to make files of: its name, its text and its spans.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/formats/read/json/syntax.hpp"
#include "core/formats/write/output.hpp"
#include "core/formats/write/token_column.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Whether it names a file inside the folder that reading the folder would find.
bool is_safe_name(const std::string& name) {
  constexpr std::size_t max_size = 200;
  const auto is_odd = [](unsigned char byte) {
    return byte < ' ' || byte == '\\' || byte == '\x7F';
  };
  const std::string parts = '/' + name + '/';
  return name.size() <= max_size && std::ranges::none_of(name, is_odd) &&
         parts.find("/.") == parts.npos && parts.find("//") == parts.npos &&
         name.find(".txt/") == name.npos && name.find(".ann/") == name.npos;
}

// By the record's "id", or else by its number.
std::string name_of_document(const Documents& documents, std::uint32_t document) {
  for (const Field& field :
       documents.fields.empty() ? std::span<const Field>() : documents.fields[document]) {
    if (field.name != "id") continue;
    const auto id =
        nlohmann::json::parse(trimmed(after_name(field.json)).substr(1), nullptr, false);
    std::string name = id.is_string()           ? id.get<std::string>()
                       : id.is_number_integer() ? id.dump()
                                                : "";
    if (is_safe_name(name)) return name;
  }
  return fmt::format("{:06}", documents.documents_before + document + 1);
}

// A line of the .ann file cannot hold a line end, so a span is broken there, as brat breaks it.
std::vector<Range> pieces_of(const OffsetSpan& span, std::string_view text) {
  std::vector<Range> pieces;
  for (auto [begin, end] : span.fragments.empty() ? std::vector{span.bytes} : span.fragments) {
    while (begin < end) {
      const auto size = static_cast<std::uint32_t>(
          std::min<std::size_t>(slice(text, {begin, end}).find_first_of("\r\n"), end - begin));
      if (size > 0) pieces.push_back({begin, begin + size});
      begin += size + 1;
    }
  }
  return pieces.empty() ? std::vector<Range>{{span.bytes.begin, span.bytes.begin}} : pieces;
}

class BratWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    const bool has_spans = std::ranges::count(layers, Kind::spans, &Layer::kind) > 0;
    for (const auto document : Indices(0, documents.document_count())) {
      Output::append_part(name_of_document(documents, document), out);
      Output::append_part(documents.text[document], out);
      const std::string lines = annotations(documents, document, layers);
      // An empty file would say that the text has no spans.
      Output::append_part(has_spans ? lines + '\n' : "", out);
      spill();
    }
  }

 private:
  std::string annotations(const Documents& documents, std::uint32_t document,
                          std::span<const Layer> layers) const {
    const std::string_view text = documents.text[document];
    CodePointCounter points(text);
    std::string lines;
    std::size_t count = 0;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      if (layer_name(layer) == "word") continue;
      if (layers[layer].kind() != Kind::spans) {
        report(Loss::layer, layer);
        continue;
      }
      for (const OffsetSpan& span : offset_spans(documents, document, layers, layer)) {
        lines += fmt::format("T{}\t", ++count);
        if (!escape_item(span.type, lines)) report(Loss::characters, layer);
        std::string words;
        for (const Range piece : pieces_of(span, text)) {
          const std::uint32_t start = points.before(piece.begin);
          lines +=
              fmt::format("{}{} {}", words.empty() ? ' ' : ';', start, points.before(piece.end));
          words.append(words.empty() ? "\t" : " ").append(slice(text, piece));
        }
        lines += words + '\n';
      }
    }
    return lines;
  }
};

}  // namespace

std::unique_ptr<Writer> make_brat_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<BratWriter>(options, std::move(warn));
}

}  // namespace tagline::core
