// The input with each span replaced by "[TYPE]".
#include <nlohmann/json.hpp>

#include "core/formats/read/json/syntax.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/formats/write/mentions.hpp"
#include "core/io/line_source.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Spans that overlap become one, of the type of the first and longest.
void merge_overlaps(std::vector<OffsetSpan>& spans) {
  std::ranges::stable_sort(spans, {}, [](const OffsetSpan& span) {
    return std::tuple(span.document, span.bytes.begin, ~span.bytes.end);
  });
  std::vector<OffsetSpan> merged;
  for (OffsetSpan& span : spans) {
    if (merged.empty() || merged.back().document != span.document ||
        merged.back().bytes.end <= span.bytes.begin) {
      merged.push_back(std::move(span));
    } else {
      merged.back().bytes.end = std::max(merged.back().bytes.end, span.bytes.end);
    }
  }
  spans = std::move(merged);
}

void add_mask(std::string_view type, std::string& out) { ((out += '[') += type) += ']'; }

std::string masked(std::string_view text, std::span<const OffsetSpan> spans) {
  std::string out;
  std::uint32_t copied = 0;
  for (const OffsetSpan& span : spans) {
    add_mask(span.type, out.append(slice(text, {copied, span.bytes.begin})));
    copied = span.bytes.end;
  }
  return out.append(text.substr(copied));
}

// Another string of the record whose `text` has the spans.
std::string masked_member(std::string_view value, std::string_view text,
                          std::span<const OffsetSpan> spans) {
  if (value == text) return masked(text, spans);
  std::vector<OffsetSpan> all(spans.begin(), spans.end());
  for (OffsetSpan& span : all) span.document = 0;
  add_mentions(std::array{text, value}, all);
  std::erase_if(all, [](const OffsetSpan& span) { return span.document == 0; });
  merge_overlaps(all);
  return masked(value, all);
}

void append_strings_and_keys(const nlohmann::json& value, std::string& out) {
  if (value.is_string()) out.append(value.get_ref<const std::string&>()) += '\n';
  if (!value.is_structured()) return;
  for (auto part = value.begin(); part != value.end(); ++part) {
    if (value.is_object()) out.append(part.key()) += '\n';
    append_strings_and_keys(*part, out);
  }
}

// Whether a list or an object mentions a span, or has any of its words, as a list of tokens does.
bool quotes(const nlohmann::json& value, std::string_view text, std::span<const OffsetSpan> spans) {
  std::string strings;
  append_strings_and_keys(value, strings);
  if (strings.empty() || spans.empty()) return false;
  std::string names;
  for (const OffsetSpan& span : spans) names.append(slice(text, span.bytes)) += ' ';
  const auto hidden = word_hashes(names);
  return masked_member(strings, text, spans) != strings ||
         std::ranges::any_of(word_hashes(strings),
                             [&](auto hash) { return hidden.contains(hash); });
}

class RedactedWriter final : public FormatWriter {
 public:
  RedactedWriter(const WriteOptions& options, Warn warn) : FormatWriter(options, std::move(warn)) {
    if (std::ranges::count(options.layers, Kind::spans, &ShownLayer::kind) > 0) return;
    throw Failure("there are no spans to redact among the layers {}; name some in --layers",
                  join(transformed(options.layers, &ShownLayer::name)));
  }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    const OffsetColumn hidden{"", spans_to_hide(documents, layers)};
    if (!documents.verbatim.bytes.empty()) return patch(documents, hidden, out, spill);
    for (const auto document : Indices(0, documents.document_count())) {
      if (documents.fields.empty() || documents.format == Format::brat) {
        out.append(masked(documents.text[document], hidden.of(document))) += '\n';
      } else {
        write_record(documents, document, hidden.of(document), JsonText(out));
      }
      spill();
    }
  }

 private:
  std::vector<OffsetSpan> spans_to_hide(const Documents& documents,
                                        std::span<const Layer> layers) const {
    const std::vector<std::string_view> texts = documents.texts();
    // To its reader, a file of plain text is one document, however many paragraphs it has.
    const std::uint32_t step = documents.format == Format::text ? documents.document_count() : 1;
    std::vector<OffsetSpan> all;
    for (std::uint32_t first = 0; first < documents.document_count(); first += step) {
      std::vector<OffsetSpan> spans;
      for (const auto document : Indices(first, first + step)) {
        for (std::size_t index = 0; index < layers.size(); ++index) {
          if (!holds_entities(options().layers, index)) continue;
          std::ranges::move(offset_spans(documents, document, layers, index),
                            std::back_inserter(spans));
        }
      }
      for (OffsetSpan& span : spans) span.document -= first;
      if (options().hides_mentions) add_mentions(std::span(texts).subspan(first, step), spans);
      for (OffsetSpan& span : spans) all.emplace_back(std::move(span)).document += first;
    }
    merge_overlaps(all);
    return all;
  }

  static void patch(const Documents& documents, const OffsetColumn& hidden, std::string& out,
                    const Spill& spill) {
    const std::string_view bytes = documents.verbatim.bytes;
    std::size_t copied = 0;
    for (const auto document : Indices(0, documents.document_count())) {
      const Verbatim::Place place = documents.verbatim.places[document];
      std::size_t at = place.text;
      std::uint32_t passed = 0;
      const auto advance = [&](std::uint32_t byte) {
        const std::string_view text =
            slice(documents.text[document], {std::exchange(passed, byte), byte});
        return at += verbatim_size(bytes.substr(at), text, place.is_quoted);
      };
      for (const OffsetSpan& span : hidden.of(document)) {
        advance(span.bytes.begin);
        if (bytes.substr(at).starts_with(byte_order_mark)) at += byte_order_mark.size();
        out.append(bytes.substr(copied, at - copied));
        std::string type = span.type;
        if (!documents.verbatim.header.empty()) {
          std::ranges::replace_if(
              type, [&](char c) { return c == '"' || c == documents.verbatim.separator; }, ' ');
        }
        add_mask(type, out);
        copied = advance(span.bytes.end);
        spill();
      }
    }
    out.append(bytes.substr(copied));
  }

  void write_record(const Documents& documents, std::uint32_t document,
                    std::span<const OffsetSpan> spans, JsonText json) const {
    const std::string_view text = documents.text[document];
    const std::span<const Field> fields = documents.fields_of(document);
    json.raw("{");
    if (std::ranges::count(fields, "text", &Field::name) == 0)
      json.key("text").string(masked(text, spans));
    for (const auto& [name, written] : fields) {
      if (name == "text") {
        json.key("text").string(masked(text, spans));
        continue;
      }
      const nlohmann::json value = parse_object(fmt::format("{{{}}}", written)).front();
      const auto* string = value.get_ptr<const std::string*>();
      if (const auto own = string ? masked_member(*string, text, spans) : "";
          string && own != *string) {
        json.key(name).string(own);
      } else if (string || !quotes(value, text, spans)) {
        json.written(written);
      } else {
        warn(fmt::format("the member '{}' is left out wherever it quotes what is hidden",
                         excerpt(name)));
      }
    }
    json.close('}', '\n');
  }
};

}  // namespace

std::unique_ptr<Writer> make_redacted_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<RedactedWriter>(options, std::move(warn));
}

}  // namespace tagline::core
