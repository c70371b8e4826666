// Records to import into a doccano project for sequence labelling.
#include "core/formats/read/json/syntax.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class DoccanoWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    JsonText json(out);
    for (const auto document : Indices(0, documents.document_count())) {
      json.raw(R"({"text":)").string(documents.text[document]).raw(R"("label":[)");
      CodePointCounter points(documents.text[document]);
      for (std::size_t index = 0; index < layers.size(); ++index) {
        if (!holds_entities(options().layers, index)) {
          if (layer_name(index) != "word") report(Loss::layer, index);
          continue;
        }
        for (const OffsetSpan& span : offset_spans(documents, document, layers, index)) {
          json.raw("[")
              .integer(points.before(span.bytes.begin))
              .integer(points.before(span.bytes.end));
          json.string(span.type).close(']');
        }
      }
      json.close(']');
      for (const Field& field : documents.fields_of(document)) {
        if (field.name == "text") continue;
        json.raw(field.name == "label" ? R"("input_label")" : "");
        json.written(field.name == "label" ? after_name(field.json) : field.json);
      }
      json.close('}', '\n');
      spill();
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_doccano_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<DoccanoWriter>(options, std::move(warn));
}

}  // namespace tagline::core
