#include <array>
#include <utility>

#include "core/formats/write/json_text.hpp"
#include "core/formats/write/token_column.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Where in a record a layer goes.
enum class Part : std::uint8_t { tokens, spans, values, sequences };

struct JsonLayer {
  Layer layer;
  std::size_t index;        // among the writer's
  std::string key;          // "name":
  StringList strings;       // as JSON, by symbol
  std::vector<Link> links;  // by their first span, then by role
};

class RecordWriter {
 public:
  RecordWriter(const FormatWriter& writer, const Documents& documents,
               std::span<const Layer> layers, std::string& out, const Spill& spill)
      : writer_(writer), documents_(documents), spill_(spill), json_(out) {
    for (std::size_t index = 0; index < layers.size(); ++index) {
      if (writer.layer_name(index) == "word") continue;
      const Layer layer = layers[index];
      JsonLayer shown{layer,
                      index,
                      "",
                      escaped(writer, index, layer.dictionary(), append_json_string),
                      {layer.links().begin(), layer.links().end()}};
      JsonText(shown.key).key(writer.layer_name(index));
      std::ranges::stable_sort(shown.links, {},
                               [](const Link& link) { return std::pair(link.from, link.role); });
      Part part = layer.view().is_root() ? Part::tokens : Part::sequences;
      if (layer.kind() == Kind::spans) part = Part::spans;
      if (layer.kind() == Kind::values) part = Part::values;
      parts_[static_cast<std::size_t>(part)].push_back(std::move(shown));
    }
  }

  void write(std::uint32_t document) {
    document_ = document;
    sentences_ = sentences_of(documents_, document);
    points_ = CodePointCounter(documents_.text[document]);
    json_.raw("{");
    write_fields();
    json_.raw(R"("tokens":[)");
    for (const auto token : tokens_of(documents_, sentences_)) write_token(token);
    json_.close(']').raw(R"("sentences":[)");
    for (const auto sentence : sentences_) write_tokens_of(sentence_tokens(documents_, sentence));
    json_.close(']');
    write_sentence_scores();
    write_part("spans", Part::spans, &RecordWriter::write_spans);
    if (has(Part::values)) write_part("values", Part::values, &RecordWriter::write_sequences);
    if (has(Part::sequences)) {
      write_part("sequences", Part::sequences, &RecordWriter::write_sequences);
    }
    json_.close('}', '\n');
  }

 private:
  const std::vector<JsonLayer>& in(Part part) const {
    return parts_[static_cast<std::size_t>(part)];
  }
  bool has(Part part) const { return !in(part).empty(); }

  void write_fields() {
    bool has_text = false;
    const auto write_text = [&] {
      if (!std::exchange(has_text, true)) json_.key("text").string(documents_.text[document_]);
    };
    for (const auto& [name, written] : documents_.fields_of(document_)) {
      if (name == "text") {
        write_text();
      } else if (name != "sentence_scores" && (name != "values" || !has(Part::values)) &&
                 (name != "sequences" || !has(Part::sequences))) {
        json_.written(written);
      }
    }
    write_text();
  }

  void write_sentence_scores() {
    bool has_any = false;
    for (const Part part : {Part::tokens, Part::spans}) {
      for (const JsonLayer& shown : in(part)) {
        const Layer layer = shown.layer;
        if (sentences_.empty() || !layer.has_sequence_scores() || !layer.view().is_root()) continue;
        if (!std::exchange(has_any, true)) json_.raw(R"("sentence_scores":{)");
        json_.raw(shown.key).raw("[");
        for (const auto sentence : sentences_) json_.real(layer.sequence_score(sentence));
        json_.close(']');
      }
    }
    if (has_any) json_.close('}');
  }

  void write_part(std::string_view name, Part part,
                  void (RecordWriter::*write_items)(const JsonLayer&)) {
    json_.key(name).raw("{");
    for (const JsonLayer& shown : in(part)) {
      json_.raw(shown.key).raw("[");
      (this->*write_items)(shown);
      json_.close(']');
    }
    json_.close('}');
  }

  void write_offsets(Range bytes) {
    json_.raw(R"("start":)").integer(points_.before(bytes.begin));
    json_.raw(R"("end":)").integer(points_.before(bytes.end));
  }

  Range bytes_of(Range tokens) const {
    return {documents_.tokens[tokens.begin].begin, documents_.tokens[tokens.end - 1].end};
  }

  void write_tokens_of(Indices tokens) {
    const std::uint32_t zero = tokens_of(documents_, sentences_).first();
    json_.pair(tokens.first() - zero, tokens.past() - zero);
  }

  void write_token(std::uint32_t token) {
    json_.raw(R"({"word":)").string(documents_.word(document_, token));
    write_offsets(documents_.tokens[token]);
    for (const JsonLayer& shown : in(Part::tokens)) {
      json_.raw(shown.key);
      write_unit(shown, token);
    }
    bool has_scores = false;
    for (const JsonLayer& shown : in(Part::tokens)) {
      if (shown.layer.kind() != Kind::labels || !shown.layer.has_values()) continue;
      if (!std::exchange(has_scores, true)) json_.raw(R"("scores":{)");
      json_.raw(shown.key).real(shown.layer.value(token));
    }
    if (has_scores) json_.close('}');
    json_.close('}');
    spill_();
  }

  void write_unit(const JsonLayer& shown, std::uint32_t unit) {
    const Layer layer = shown.layer;
    if (layer.kind() == Kind::labels) {
      json_.written(shown.strings[layer.label(unit)]);
      return;
    }
    json_.raw("{");
    for (const auto item : layer.items(unit)) {
      json_.raw(shown.strings[layer.symbol(item)]).raw(":").real(layer.value(item));
    }
    json_.close('}');
  }

  void write_given_spans(std::size_t index) {
    for (const OffsetSpan& span : writer_.offset_spans(documents_, document_, {}, index)) {
      json_.raw(R"({"type":)").string(span.type);
      write_offsets(span.bytes);
      json_.key("text").string(slice(documents_.text[document_], span.bytes));
      if (!span.fragments.empty()) {
        json_.raw(R"("fragments":[)");
        for (const auto [begin, end] : span.fragments)
          json_.pair(points_.before(begin), points_.before(end));
        json_.close(']');
      }
      json_.close('}');
      spill_();
    }
  }

  void write_spans(const JsonLayer& shown) {
    if (writer_.given_spans(documents_, shown.index) != nullptr)
      return write_given_spans(shown.index);
    const Layer layer = shown.layer;
    collect_spans(layer, sentences_, spans_);
    if (!shown.links.empty()) {
      places_.resize(layer.raw().row_starts[layer.raw().row_count]);
      for (const auto place : Indices(0, spans_.size())) places_[spans_[place].item] = place;
    }
    for (const ShownSpan& span : spans_) {
      json_.raw(R"({"type":)").written(shown.strings[layer.symbol(span.item)]);
      write_offsets(bytes_of(span.tokens));
      json_.key("text").string(slice(documents_.text[document_], bytes_of(span.tokens)));
      if (layer.has_values()) json_.key("score").real(layer.value(span.item));
      if (span.rank > 0) json_.key("rank").integer(span.rank);
      write_links(shown, span.item);
      json_.close('}');
      spill_();
    }
  }

  // "links": {"role": [place in the layer's list, ...], ...}
  void write_links(const JsonLayer& shown, std::uint32_t item) {
    const auto [first, past] = std::ranges::equal_range(shown.links, item, {}, &Link::from);
    if (first == past) return;
    json_.raw(R"("links":{)");
    for (auto link = first; link != past; ++link) {
      if (link == first || link[-1].role != link->role) {
        json_.raw(shown.strings[link->role]).raw(":[");
      }
      json_.integer(places_[link->to]);
      if (link + 1 == past || link[1].role != link->role) json_.close(']');
    }
    json_.close('}');
  }

  void write_sequences(const JsonLayer& shown) {
    const View view = shown.layer.view();
    for (const auto sequence : sequences_under(view, sentences_)) {
      const std::uint32_t sentence = root_sequence(view, sequence);
      json_.raw(R"({"sentence":)").integer(sentence - sentences_.first());
      if (!view.is_root()) {
        json_.key("rank").integer(view.rank(sequence));
        if (view.raw().scores != nullptr) json_.key("score").real(view.score(sequence));
        if (!has_root_units(view, sequence, sentence_tokens(documents_, sentence))) {
          write_extents(view, sequence);
        }
      }
      write_sequence_items(shown, sequence);
      json_.close('}');
      spill_();
    }
  }

  void write_extents(View view, std::uint32_t sequence) {
    json_.raw(R"("tokens":[)");
    for (const auto unit : view.sequence(sequence)) {
      const Range tokens = root_range(view, {unit, unit + 1});
      write_tokens_of({tokens.begin, tokens.end});
    }
    json_.close(']');
  }

  void write_sequence_items(const JsonLayer& shown, std::uint32_t sequence) {
    const Layer layer = shown.layer;
    const bool is_values = layer.kind() == Kind::values;
    const Indices places = is_values ? layer.items(sequence) : layer.view().sequence(sequence);
    json_.key(name_of(layer.kind())).raw("[");
    for (const auto place : places) {
      if (is_values) {
        json_.written(shown.strings[layer.symbol(place)]);
      } else {
        write_unit(shown, place);
      }
    }
    json_.close(']');
    if (!layer.has_values() || layer.kind() == Kind::attributes) return;
    json_.raw(R"("scores":[)");
    for (const auto place : places) json_.real(layer.value(place));
    json_.close(']');
  }

  const FormatWriter& writer_;
  const Documents& documents_;
  const Spill& spill_;
  JsonText json_;
  std::array<std::vector<JsonLayer>, 4> parts_;
  std::uint32_t document_ = 0;
  Indices sentences_{0, 0};
  CodePointCounter points_{""};
  std::vector<ShownSpan> spans_;
  std::vector<std::uint32_t> places_;  // of each item in the list of spans
};

class JsonlWriter final : public FormatWriter {
 public:
  JsonlWriter(const WriteOptions& options, Warn warn) : FormatWriter(options, std::move(warn)) {
    for (const auto& [name, kind] : options.layers) {
      if (!has_unit_rows(kind) || !contains({"start", "end", "scores"}, name)) continue;
      throw Failure("a token in JSONL has its own '{}'; give the layer another name", name);
    }
  }

  bool shows_scores() const override { return true; }
  std::string header() const override { return is_array() ? "[\n" : ""; }
  std::string_view separator() const override { return is_array() ? ",\n" : ""; }
  std::string footer() const override { return is_array() ? "\n]\n" : ""; }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    RecordWriter records(*this, documents, layers, out, spill);
    for (const auto document : Indices(0, documents.document_count())) {
      if (document > 0 && is_array()) out.append(separator());
      records.write(document);
      if (is_array()) out.pop_back();
    }
  }

 private:
  bool is_array() const { return options().format == Format::json; }
};

}  // namespace

std::unique_ptr<Writer> make_jsonl_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<JsonlWriter>(options, std::move(warn));
}

}  // namespace tagline::core
