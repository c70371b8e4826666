// For reading in a terminal: "[PER Ann/NNP Lee/NNP] left/VBD".
#include <array>
#include <utility>

#include "core/formats/write/display.hpp"

namespace tagline::core {
namespace {

class InlineDisplay final : public Display {
 public:
  InlineDisplay(const FormatWriter& writer, const Documents& documents,
                std::span<const Layer> layers, std::string& out)
      : Display(writer, documents, layers, escape_controls),
        has_colour_(writer.options().colour),
        out_(out) {}

 private:
  static constexpr std::string_view faint = "2";

  static std::string_view style_of(const Mark& span) {
    constexpr std::array<std::string_view, 7> styles{"1;35", "1;32", "1;34", "1;33",
                                                     "36",   "31",   "33"};
    return styles[colour_of(span.type, styles.size())];
  }

  void styled(std::string_view style, std::string_view first, std::string_view second = {}) {
    if (has_colour_) out_.append("\x1b[").append(style) += 'm';
    out_.append(first).append(second);
    if (has_colour_) out_.append("\x1b[0m");
  }

  void open_line(bool is_repeat) override { out_.append(is_repeat ? "  " : ""); }
  void close_line() override { out_ += '\n'; }
  void open_span(const Mark& span) override {
    styled(style_of(span), "[", span.type);
    if (!span.type.empty()) out_ += ' ';
  }
  void close_span(const Mark& span) override { styled(style_of(span), "]"); }
  void gap(bool /*is_space*/) override { out_ += ' '; }

  void word(std::string_view text, std::span<const std::string_view> tags) override {
    out_.append(text);
    for (const std::string_view tag : tags) styled(faint, "/", tag);
  }

  void values(std::string_view layer, std::span<const std::string_view> strings) override {
    out_.append("  ");
    styled(faint, layer, ":");
    for (const auto& text : strings) out_.append(&text == strings.data() ? " " : ", ").append(text);
    out_ += '\n';
  }

  bool has_colour_;
  std::string& out_;
};

class InlineWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    InlineDisplay display(*this, documents, layers, out);
    for (const auto sentence : sentences_of_batch(documents)) {
      display.draw(sentence);
      spill();
    }
  }
};

}  // namespace

std::unique_ptr<Writer> make_inline_writer(const WriteOptions& options, Warn warn) {
  require_words(options);
  return std::make_unique<InlineWriter>(options, std::move(warn));
}

}  // namespace tagline::core
