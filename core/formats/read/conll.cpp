// Column files: a token a line, and a blank line after each sentence. They have no standard, so
// what is a comment, a header or a title is judged by the rows around it.
#include <algorithm>
#include <array>
#include <utility>

#include "core/formats/read/column_layout.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

bool has_tab(std::string_view line) { return line.find('\t') != std::string_view::npos; }
bool has_inner_tab(std::string_view line) { return has_tab(trimmed(line)); }
bool may_be_row(const Line& line) {
  return !line.text.empty() && line.text.front() != '#' && !is_docstart(line.text);
}

std::size_t count_words(std::string_view line) {
  Cells cells;
  split_at_blanks(line, cells);
  return cells.size();
}

// "# text", as against the token "#" before a tab, or "#hashtag".
bool has_comment_opening(std::string_view line) {
  return line.starts_with("# ") && !trimmed(line.substr(0, line.find('\t')).substr(1)).empty();
}

// "# newdoc", "# newpar" or "# key = value".
bool is_metadata(std::string_view line) {
  if (!has_comment_opening(line)) return false;
  std::string_view rest = trimmed(line.substr(1));
  const std::string_view key = take_until(rest, ' ');
  return key == "newdoc" || key == "newpar" || rest.starts_with("= ") || rest == "=" ||
         key.find('=', 1) != std::string_view::npos;
}

bool is_usual_column_name(std::string_view name) {
  constexpr std::array<std::string_view, 24> names{
      "word",   "words",  "token", "tokens", "form",    "text",     "tag",       "tags",
      "label",  "labels", "pos",   "upos",   "xpos",    "ner",      "chunk",     "lemma",
      "entity", "gold",   "guess", "pred",   "ner_tag", "ner_tags", "predicted", "prediction"};
  return std::ranges::find(names, name) != names.end();
}

std::string_view last_word(std::string_view line) {
  line = trimmed(line);
  return line.substr(line.find_last_of(" \t") + 1);
}

// As in NN, B-person, N_NNP and PRP$, but not in "corpus", "Corpus" or "2020".
bool is_in_capitals(std::string_view label) {
  return !is_digit(label.front()) &&
         std::ranges::none_of(label.substr(0, label.find_first_of("-_")), [](unsigned char byte) {
           return (byte >= 'a' && byte <= 'z') || byte > 0x7F;
         });
}

// A title may have as many words as a row has cells. Then it shows by its last, if that is no label
// in capitals while all those below are.
bool ends_unlike_labels(std::string_view line, const Cells& rows) {
  if (count_words(line) < 2 || rows.empty() || is_in_capitals(last_word(line))) return false;
  const auto has_label = [](std::string_view row) {
    return count_words(row) > 1 && is_in_capitals(last_word(row));
  };
  const auto has_another = [&](std::string_view row) {
    return last_word(row) != last_word(rows.front());
  };
  return std::ranges::all_of(rows, has_label) && std::ranges::any_of(rows, has_another);
}

class ConllParser final : public SentenceParser {
 public:
  ConllParser(const ParserSetup& setup, ColumnLayout layout)
      : SentenceParser(setup, columns_with_word(layout)),
        layout_(std::move(layout)),
        are_last_(setup.options.columns_are_last),
        skips_first_(!are_last_ && layout_.declared.front() == "_") {}

 private:
  static Names columns_with_word(const ColumnLayout& layout) {
    Names names = layout.loaded;
    if (!layout.word) names.emplace_back("word");
    return names;
  }

  Role role_of(std::string_view line) const override {
    if (line.front() != '#' && line.front() != '-') return Role::token;
    if (is_docstart(line) || is_newdoc(line)) return Role::document_mark;
    return is_metadata(line) ? Role::comment : Role::token;
  }

  void parse(std::span<const Line> block) override {
    if (const auto row = std::ranges::find_if(block, may_be_row); row != block.end()) {
      model_row_ = row->text;
    }
    uses_tabs_ = has_tab({block.front().text.begin(), block.back().text.end()}) &&
                 std::ranges::any_of(block, [](const Line& line) {
                   return has_inner_tab(line.text) && !has_comment_opening(line.text);
                 });
    for (; !block.empty(); block = block.subspan(1)) {
      const Line& line = block.front();
      if (!may_be_row(line) && (is_docstart(line.text) || is_comment(line.text))) {
        out().add_comment(line.text);
      } else if (!std::exchange(is_at_top_, false) || !skip_header(line, block.subspan(1))) {
        parse_row(line, block.subspan(1));
      }
    }
  }

  // For a line that begins with '#'.
  bool is_comment(std::string_view line) {
    if (is_metadata(line)) return true;
    if (has_tab(line) && !has_comment_opening(line)) return false;
    if (out().has_open_sentence() && !has_comment_opening(line)) return false;
    if (uses_tabs_ || skips_first_ || has_inner_tab(line)) return true;
    const std::size_t words = count_words(line);
    if (!model_row_.empty()) {
      return has_inner_tab(model_row_) ||
             words != (has_tab(model_row_) ? 1 : count_words(model_row_));
    }
    return words < width() || (words > width() && !are_last_ && has_comment_opening(line) &&
                               !out().has_open_sentence());
  }

  // Whether the file's first row is no token: it names the columns, or it is a title.
  bool skip_header(const Line& line, std::span<const Line> below) {
    if (split(line.text)) {
      refuse_export(line);
      if (names_the_columns()) return true;
    }
    if (!is_title(line.text, below)) return false;
    malformed(line.number,
              fmt::format("'{}' is unlike the rows below it (a title must begin with '# ')",
                          excerpt(line.text)));
    return true;
  }

  // A spreadsheet can save a table in ways that would make every row wrong.
  void refuse_export(const Line& line) {
    const auto is_quoted = [](std::string_view text) {
      return text.size() > 2 && text.front() == '"' && text.back() == '"';
    };
    if (cells_.size() > 1 && std::ranges::all_of(cells_, is_quoted)) {
      throw Failure("{}:{}: every cell is in quotes; save the file without them", out().source(),
                    line.number);
    }
    if (layout_.word && ascii_lower(cell(*layout_.word)) != "word" && names_the_columns() &&
        std::ranges::any_of(cells_, [](auto name) { return ascii_lower(name) == "word"; })) {
      throw Failure(
          "{}:{}: the header '{}' disagrees with the columns ({}); name them in its order",
          out().source(), line.number, excerpt(line.text), join(layout_.declared));
    }
  }

  bool is_title(std::string_view line, std::span<const Line> below) const {
    const std::size_t words = count_words(line);
    if (words < width()) return false;
    Cells next_rows;
    for (const auto lines : {below, lines_ahead()}) {
      for (const Line& next : lines) {
        if (may_be_row(next)) next_rows.push_back(next.text);
      }
    }
    if (ends_unlike_labels(line, next_rows)) return true;
    if (has_inner_tab(line) || (width() == 1 && has_tab(line))) return false;
    next_rows.resize(std::min<std::size_t>(next_rows.size(), 3));
    if (std::ranges::any_of(next_rows, has_inner_tab)) return true;
    return !next_rows.empty() && std::ranges::all_of(next_rows, [&](std::string_view row) {
      return !has_tab(row) && count_words(row) != words && count_words(row) >= width();
    });
  }

  bool names_the_columns() const {
    const auto is_name = [&](std::size_t place) {
      const std::string name = ascii_lower(cell(place));
      return name == ascii_lower(layout_.declared[place]) || is_usual_column_name(name);
    };
    if (layout_.places.size() > 1) {
      return cell(layout_.places[0]) != cell(layout_.places[1]) &&
             std::ranges::all_of(layout_.places, is_name);
    }
    // A lone "word" may well be one, so another cell has to agree.
    return std::ranges::count_if(
               cells_, [](auto name) { return is_usual_column_name(ascii_lower(name)); }) > 1;
  }

  void parse_row(const Line& line, std::span<const Line> below) {
    if (!split(line.text) && !split_mixed_row(line)) {
      if (is_heading(line, below)) {
        out().add_comment(fmt::format("# {}", line.text));
      } else {
        malformed(line.number, describe_fault(line.text));
      }
      return;
    }
    for (std::size_t column = 0; column < layout_.places.size(); ++column) {
      out().add_label(column, cell(layout_.places[column]));
    }
    const std::string_view word = layout_.word ? cell(*layout_.word) : cells_.front();
    if (!layout_.word) out().add_label(layout_.places.size(), word);
    out().add_word(word, line.number);
  }

  // Fills cells_, and says whether every loaded column has a value. A tab after the only column
  // shows that its spaces are part of the word.
  bool split(std::string_view line) {
    if (uses_tabs_ || (width() == 1 && line.ends_with('\t'))) {
      split_at_tabs(line, cells_);
      for (auto& text : cells_) text = trimmed(text);
      while (cells_.back().empty()) cells_.pop_back();
    } else {
      split_at_blanks(line, cells_);
    }
    return cells_.size() >= width() &&
           std::ranges::none_of(layout_.places, [&](auto place) { return cell(place).empty(); });
  }

  // A row lined up with several tabs, or typed with spaces among rows with tabs.
  bool split_mixed_row(const Line& line) {
    split_at_blanks(line.text, cells_);
    if (cells_.size() != width()) return false;
    if (trimmed(line.text).find(' ') != std::string_view::npos &&
        !std::exchange(has_warned_of_spaces_, true)) {
      warn()(fmt::format("{}:{}: this row has too few tabs, so its spaces are read as tabs: '{}'",
                         out().source(), line.number, excerpt(line.text)));
    }
    return true;
  }

  // A short line above rows that are numbered from 0 or 1 cannot be one of them.
  bool is_heading(const Line& line, std::span<const Line> below) {
    if (!skips_first_ || out().has_open_sentence() || below.empty()) return false;
    if (is_digit(line.text.front())) return false;
    return split(below.front().text) && (cells_.front() == "0" || cells_.front() == "1");
  }

  std::string describe_fault(std::string_view line) {
    split(line);
    if (cells_.size() < width()) {
      const bool has_other_separator =
          cells_.size() == 1 && line.find_first_of(",;|") != std::string_view::npos;
      return fmt::format("expected {} columns ({}) but found {}{}", width(), join(layout_.declared),
                         cells_.size(),
                         has_other_separator ? " (only tabs or spaces separate columns)" : "");
    }
    const auto empty =
        std::ranges::find_if(layout_.places, [&](auto place) { return cell(place).empty(); });
    return fmt::format("the column '{}' is empty", layout_.declared[*empty]);
  }

  std::size_t width() const { return layout_.declared.size(); }
  std::string_view cell(std::size_t place) const {
    return cells_[are_last_ ? cells_.size() - width() + place : place];
  }

  ColumnLayout layout_;
  bool are_last_;
  bool skips_first_;
  Cells cells_;
  std::string model_row_;   // the first sure row of the latest sentence that had one
  bool uses_tabs_ = false;  // in this sentence
  bool is_at_top_ = true;
  bool has_warned_of_spaces_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_conll_parser(const ParserSetup& setup) {
  const Names& names = setup.options.columns;
  return std::make_unique<ConllParser>(setup,
                                       ColumnLayout(setup, names.empty() ? Names{"word"} : names));
}

}  // namespace tagline::core
