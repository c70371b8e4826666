// CRFsuite's feature files: "LABEL attribute attribute:value", with "\:" and "\\" as escapes.
// A line "@weight:2" gives its sentence a weight.
#include <charconv>
#include <cmath>
#include <tagline/labels/tags.hpp>
#include <utility>

#include "core/formats/read/parser.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

bool is_escape(std::string_view text, std::size_t at) {
  return text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == ':' || text[at + 1] == '\\');
}

struct WrittenAttribute {
  std::string_view name;  // with its escapes
  float value = 1;
  bool has_other_text = false;  // after the colon, besides a number
};

// As with C's atof, the value is the number that the text after the colon begins with, or 0.
// Nothing if it is not finite.
std::optional<WrittenAttribute> parse_attribute(std::string_view cell) {
  std::size_t colon = 0;
  while (colon < cell.size() && cell[colon] != ':') colon += is_escape(cell, colon) ? 2 : 1;
  WrittenAttribute attribute{cell.substr(0, colon)};
  std::string_view digits = trimmed(cell.substr(std::min(colon + 1, cell.size())));
  if (digits.empty()) return attribute;
  if (digits.front() == '+') digits.remove_prefix(1);
  double value = 0;  // not a float, so that a value too small for one is read as 0
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  attribute.value = static_cast<float>(value);
  attribute.has_other_text = digits.empty() || end != digits.data() + digits.size();
  if (std::isfinite(attribute.value) && error != std::errc::result_out_of_range) return attribute;
  attribute.value = 0;  // "information" is no infinity
  return attribute.has_other_text ? std::optional(attribute) : std::nullopt;
}

class CrfsuiteParser final : public SentenceParser {
 public:
  CrfsuiteParser(const ParserSetup& setup, const Names& names)
      : SentenceParser(setup, names), needs_tabs_(setup.options.needs_tabs) {
    for (std::size_t column = 1; column < names.size(); ++column) {
      if (names[column] != "label" && names[column] != "attributes") {
        throw Failure("{}: a CRFsuite file has no column '{}'{}", setup.source, names[column],
                      suggest(names[column], {"label", "attributes"}));
      }
      (names[column] == "label" ? label_column_ : attributes_column_) = column;
    }
  }

 private:
  Role role_of(std::string_view /*line*/) const override { return Role::token; }

  void parse(std::span<const Line> block) override {
    const bool uses_tabs = std::ranges::any_of(block, [](const Line& line) {
      return trimmed(line.text).find('\t') != std::string_view::npos || line.text.front() == '\t';
    });
    if (std::exchange(needs_tabs_, false) && !uses_tabs) {
      throw Failure(
          "{}:{}: has no tab, but this model reads CRFsuite's feature files, not text; if it is "
          "one, "
          "add --from crfsuite",
          out().source(), block.front().number);
    }
    float weight = 1;
    for (const Line& line : block) {
      const std::string_view text = line.text.substr(0, line.text.find_last_not_of(" \t") + 1);
      (uses_tabs ? split_at_tabs : split_at_blanks)(text, cells_);
      if (cells_.front() == "@weight" || cells_.front().starts_with("@weight:")) {
        weight = parse_weight(line.number).value_or(weight);
        cells_.erase(cells_.begin());
      }
      if (!cells_.empty() && parse_attributes(line.number)) add_token(line.number);
    }
    if (weight == 1 || !out().has_open_sentence()) return;
    Documents& batch = out().batch();
    batch.sentence_weights.emplace(batch.sentences.sequence_starts.back(), weight);
  }

  std::optional<float> parse_weight(std::uint64_t line) {
    const auto weight = parse_attribute(cells_.front());
    if (weight && !weight->has_other_text && weight->value >= 0) return weight->value;
    malformed(line, fmt::format("expected a weight of 0 or more, as in '@weight:2', but found '{}'",
                                excerpt(cells_.front())));
    return std::nullopt;
  }

  bool parse_attributes(std::uint64_t line) {
    attributes_.clear();
    for (const std::string_view cell : std::span(cells_).subspan(1)) {
      const auto attribute = parse_attribute(cell);
      if (!attribute) {
        malformed(line,
                  fmt::format("expected a finite number after the ':' of '{}' (in a name, write "
                              "'\\:')",
                              excerpt(cell)));
        return false;
      }
      if (attribute->has_other_text && !std::exchange(has_warned_, true)) {
        warn()(fmt::format(
            "{}:{}: '{}' is read as CRFsuite reads it, as '{}' with the value {}; for a "
            "':' in a name, write '\\:'",
            out().source(), line, excerpt(cell), excerpt(attribute->name), attribute->value));
      }
      if (!attribute->name.empty()) attributes_.push_back(*attribute);
    }
    return true;
  }

  void add_token(std::uint64_t line) {
    constexpr std::string_view placeholder = "_";
    out().add_word(placeholder, line);
    out().add_label(0, placeholder);
    if (label_column_) {
      const std::string_view label = trimmed(cells_.front());
      out().add_label(*label_column_, label.empty() ? labels::unknown_label : unescaped(label));
    }
    if (!attributes_column_) return;
    for (const WrittenAttribute& attribute : attributes_) {
      out().add_attribute(*attributes_column_, unescaped(attribute.name), attribute.value);
    }
    out().end_attributes(*attributes_column_);
  }

  std::string_view unescaped(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) return text;
    unescaped_.clear();
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (is_escape(text, at)) ++at;
      unescaped_ += text[at];
    }
    return unescaped_;
  }

  bool needs_tabs_;
  std::optional<std::size_t> label_column_;
  std::optional<std::size_t> attributes_column_;
  Cells cells_;
  std::vector<WrittenAttribute> attributes_;
  std::string unescaped_;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_crfsuite_parser(const ParserSetup& setup) {
  return std::make_unique<CrfsuiteParser>(setup, requested_columns(setup.options));
}

}  // namespace tagline::core
