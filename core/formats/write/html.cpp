// One page that needs no other file, script or network.
#include <array>
#include <utility>

#include "core/formats/write/display.hpp"

namespace tagline::core {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Labelled text</title>
<style>
:root { color-scheme: light dark; --page: #f5f5f2; --card: #fff; --ink: #1d2026; --faint: #666d78;
  --rule: #e3e3de; --fill: 93%; --edge: 68%; --type: 28%; }
@media (prefers-color-scheme: dark) {
  :root { --page: #131519; --card: #1c1f25; --ink: #e8e9ec; --faint: #a0a7b3;
    --rule: #2e323a; --fill: 19%; --edge: 40%; --type: 78%; }
}
body { max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem; background: var(--page);
  color: var(--ink); font: 17px/1.4 system-ui, sans-serif; }
header { color: var(--faint); font-size: .85rem; }
article { margin: 1rem 0; padding: .2rem 1.2rem; background: var(--card);
  border: 1px solid var(--rule); border-radius: .6rem; overflow-wrap: anywhere; }
p { margin: 0; padding: .7rem 0; line-height: 2.1; }
p + p { border-top: 1px solid var(--rule); }
p.more { padding-top: 0; border: 0; color: var(--faint); }
.word { display: inline-flex; flex-direction: column; align-items: center; margin: .25em .1em;
  line-height: 1.3; }
small { color: var(--faint); font: .66em/1.4 ui-monospace, monospace; user-select: none; }
mark { display: inline-block; margin: .12em 0; padding: .05em .35em; line-height: 1.5;
  color: inherit; background: hsl(var(--hue) 60% var(--fill));
  border: 1px solid hsl(var(--hue) 50% var(--edge)); border-radius: .4em; }
mark > b { margin-inline-start: .45em; color: hsl(var(--hue) 70% var(--type)); font-size: .68em;
  letter-spacing: .03em; white-space: nowrap; unicode-bidi: isolate; user-select: none; }
p:dir(rtl) mark > b { margin-inline: 0 .45em; }
mark > b > i { font-style: normal; font-weight: 400; }
</style>
</head>
<body>
)";

class HtmlDisplay final : public Display {
 public:
  HtmlDisplay(const FormatWriter& writer, const Documents& documents, std::span<const Layer> layers,
              std::string& out)
      : Display(writer, documents, layers, escape_html), out_(out) {}

 private:
  void open_line(bool is_repeat) override {
    out_.append(is_repeat ? R"(<p dir="auto" class="more">)" : R"(<p dir="auto">)");
  }
  void close_line() override { out_.append("</p>\n"); }

  void open_span(const Mark& span) override {
    constexpr std::array<int, 12> hues{325, 135, 220, 42, 190, 12, 268, 80, 162, 295, 242, 58};
    out_.append(fmt::format(R"(<mark style="--hue:{}" title="{}">)",
                            hues[colour_of(span.type, hues.size())], span.layer));
  }

  void close_span(const Mark& span) override {
    out_.append(R"(<b dir="ltr">)").append(span.type);
    if (span.score) out_.append(fmt::format(" <i>{:.0f}%</i>", *span.score * 100));
    out_.append("</b></mark>");
  }

  void gap(bool is_space) override { out_.append(is_space ? " " : ""); }

  void word(std::string_view text, std::span<const std::string_view> tags) override {
    if (tags.empty()) {
      out_.append(text);
      return;
    }
    // With a direction of their own, the tags do not decide the paragraph's.
    out_.append(R"(<span class="word">)").append(text);
    for (const auto tag : tags) out_.append(R"(<small dir="ltr">)").append(tag).append("</small>");
    out_.append("</span>");
  }

  void values(std::string_view layer, std::span<const std::string_view> strings) override {
    out_.append(R"(<p class="more"><small>)").append(layer).append("</small>");
    for (const auto& text : strings) {
      out_.append(&text == strings.data() ? " <bdi>" : ", <bdi>").append(text).append("</bdi>");
    }
    close_line();
  }

  std::string& out_;
};

class HtmlWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  bool shows_scores() const override { return true; }

  std::string header() const override {
    Names names;
    for (const ShownLayer& layer : options().layers) escape_html(layer.name, names.emplace_back());
    return fmt::format("{}<header>Layers: {}</header>\n", page_head, join(names));
  }

  std::string footer() const override { return "</body>\n</html>\n"; }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    HtmlDisplay display(*this, documents, layers, out);
    for (const auto document : Indices(0, documents.document_count())) {
      if (sentences_of(documents, document).empty()) continue;
      out.append("<article>\n");
      for (const auto sentence : sentences_of(documents, document)) {
        display.draw(sentence);
        spill();
      }
      out.append("</article>\n");
    }
  }
};

}  // namespace

bool escape_html(std::string_view text, std::string& out) {
  std::string shown;
  const bool is_exact = escape_controls(text, shown);
  constexpr std::string_view special = "<>&\"'";
  constexpr std::array<std::string_view, 5> entities{"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
  for (const char& byte : shown) {
    const std::size_t which = special.find(byte);
    out.append(which == std::string_view::npos ? std::string_view(&byte, 1) : entities[which]);
  }
  return is_exact;
}

std::unique_ptr<Writer> make_html_writer(const WriteOptions& options, Warn warn) {
  require_words(options);
  return std::make_unique<HtmlWriter>(options, std::move(warn));
}

}  // namespace tagline::core
