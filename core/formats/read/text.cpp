// Raw text: a document is a paragraph in `text`, and a line in `lines`.
#include <algorithm>
#include <array>

#include "core/formats/read/parser.hpp"
#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

Names no_columns(const ParserSetup& setup) {
  for (const std::string& name : setup.options.columns) {
    if (name == "word") continue;
    throw Failure(
        "{}: is read as raw text, which has no column '{}'; if it has columns, use --from conll "
        "('format: conll' in a data entry)",
        setup.source, name);
  }
  return {};
}

// Where to split text that is longer than a document may be: near the limit, after the end of a
// sentence if there is one, else after a line or a word, else between two characters.
std::size_t best_split(std::string_view text) {
  constexpr std::size_t reach = limits::raw_document_bytes / 16;
  constexpr std::size_t earliest = limits::raw_document_bytes - reach;
  const std::string_view near = text.substr(earliest, reach);
  constexpr std::array<std::string_view, 12> boundaries{".\n", "।\n", "。", "। ", "? ", "! ",
                                                        ". ",  "\n",  " ",  "\t", "，", ","};
  for (const std::string_view boundary : boundaries) {
    const std::size_t found = near.rfind(boundary);
    if (found != std::string_view::npos) return earliest + found + boundary.size();
  }
  std::size_t split = limits::raw_document_bytes;
  while (!starts_code_point(text[split])) --split;
  return split;
}

void add_text(std::string_view text, std::string_view verbatim, std::uint64_t line,
              DocumentsBuilder& out) {
  out.add_raw_document(text, line);
  if (verbatim.empty()) return;
  out.batch().verbatim.places.push_back({out.batch().verbatim.bytes.size()});
  out.add_verbatim(verbatim);
}

class TextParser final : public Parser {
 public:
  explicit TextParser(const ParserSetup& setup) : Parser(setup, no_columns(setup)) {}

  void take(const Line& line) override {
    if (!is_within_line_ && trimmed(line.text).empty()) {
      end_input();
      out().add_verbatim(line.verbatim);
      return;
    }
    verbatim_.append(line.verbatim);
    if (paragraph_.empty()) {
      first_line_ = line.number;
    } else if (!is_within_line_) {
      paragraph_ += '\n';
    }
    paragraph_.append(line.text);
    is_within_line_ = line.goes_on;
    while (paragraph_.size() > limits::raw_document_bytes) hand_on(best_split(paragraph_));
  }

 private:
  void end_input() override {
    if (!paragraph_.empty()) hand_on(paragraph_.size());
  }

  void hand_on(std::size_t size) {
    const std::string_view text(paragraph_.data(), size);
    // A paragraph's last part takes its line end too.
    const std::size_t written =
        size < paragraph_.size() ? verbatim_size(verbatim_, text) : verbatim_.size();
    add_text(text, std::string_view(verbatim_).substr(0, written), first_line_, out());
    verbatim_.erase(0, written);
    if (size < paragraph_.size()) first_line_ += std::ranges::count(text, '\n');
    paragraph_.erase(0, size);
  }

  std::string paragraph_;
  std::string verbatim_;  // of the paragraph
  std::uint64_t first_line_ = 0;
  bool is_within_line_ = false;
};

class LinesParser final : public Parser {
 public:
  explicit LinesParser(const ParserSetup& setup) : Parser(setup, no_columns(setup)) {}

  void take(const Line& line) override { add_text(line.text, line.verbatim, line.number, out()); }
};

}  // namespace

std::unique_ptr<Parser> make_text_parser(const ParserSetup& setup) {
  return std::make_unique<TextParser>(setup);
}

std::unique_ptr<Parser> make_lines_parser(const ParserSetup& setup) {
  return std::make_unique<LinesParser>(setup);
}

}  // namespace tagline::core
