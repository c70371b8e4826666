// Tasks to import into Label Studio. Spans are predictions, which no one has checked yet.
#include <algorithm>
#include <utility>

#include "core/formats/read/json/syntax.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class LabelStudioWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  bool shows_scores() const override { return true; }
  std::string header() const override { return "[\n"; }
  std::string_view separator() const override { return ",\n"; }
  std::string footer() const override { return "\n]\n"; }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    JsonText json(out);
    for (const auto document : Indices(0, documents.document_count())) {
      if (document > 0) out.append(separator());
      json.raw("{");
      write_data(documents, document, json);
      json.raw(R"("predictions":[{"model_version":"tagline",)");
      write_score(sentences_of(documents, document), layers, json);
      json.raw(R"("result":[)");
      bool is_first = true;
      for (std::size_t index = 0; index < layers.size(); ++index) {
        if (holds_entities(options().layers, index)) {
          write_results(documents, document, layers, index, std::exchange(is_first, false), json,
                        spill);
        } else if (layer_name(index) != "word") {
          report(Loss::layer, index);
        }
      }
      json.close(']').close('}').close(']').close('}');
      out.pop_back();
    }
  }

 private:
  // A task that was read stays as it is, but for its predictions. Any other record is the data.
  static void write_data(const Documents& documents, std::uint32_t document, JsonText& json) {
    const std::span<const Field> fields = documents.fields_of(document);
    const bool is_task = std::ranges::count(fields, "text", &Field::name) == 0 &&
                         std::ranges::any_of(fields, [](const Field& field) {
                           if (field.name != "data") return false;
                           return trimmed(trimmed(after_name(field.json)).substr(1))[0] == '{';
                         });
    if (!is_task) json.raw(R"("data":{"text":)").string(documents.text[document]);
    for (const auto& [name, written] : fields) {
      if (name != (is_task ? "predictions" : "text"))
        json.written(with_null_for_non_finite(written));
    }
    if (!is_task) json.close('}');
  }

  // The probability that all is right, by which Label Studio can order its tasks.
  void write_score(Indices sentences, std::span<const Layer> layers, JsonText& json) const {
    std::optional<float> score;
    for (std::size_t index = 0; index < layers.size(); ++index) {
      const Layer layer = layers[index];
      if (!holds_entities(options().layers, index) || !layer.has_sequence_scores() ||
          !layer.view().is_root())
        continue;
      for (const auto sentence : sentences)
        score = score.value_or(1) * layer.sequence_score(sentence);
    }
    if (score) json.key("score").real(*score);
  }

  // "label" and "text" are the names in Label Studio's template for named entities.
  void write_results(const Documents& documents, std::uint32_t document,
                     std::span<const Layer> layers, std::size_t index, bool is_first,
                     JsonText& json, const Spill& spill) const {
    const std::string_view text = documents.text[document];
    CodePointCounter points(text);
    std::vector<float> scores;
    std::size_t count = 0;
    for (const OffsetSpan& span : offset_spans(documents, document, layers, index, &scores)) {
      const Range bytes = span.bytes;
      json.raw("{").key("id").string(fmt::format("r{}_{}", index, ++count));
      json.key("from_name").string(is_first ? "label" : layer_name(index));
      json.raw(R"("to_name":"text","type":"labels",)");
      if (!scores.empty()) json.key("score").real(scores[count - 1]);
      json.raw(R"("value":{"start":)").integer(points.before(bytes.begin));
      json.key("end").integer(points.before(bytes.end)).key("text").string(slice(text, bytes));
      json.raw(R"("labels":[)").string(span.type).close(']').close('}').close('}');
      spill();
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_label_studio_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<LabelStudioWriter>(options, std::move(warn));
}

}  // namespace tagline::core
