// Column files: a token a line, and a blank line after each sentence. They have no standard, so
// what is a comment, a header or a title is judged by the rows around it.
#include <algorithm>
#include <tagline/labels/spellings.hpp>
#include <tagline/text/unicode.hpp>
#include <utility>

#include "core/formats/read/column_layout.hpp"
#include "core/formats/read/parser.hpp"
#include "core/formats/read/usual_row.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

bool has_tab(std::string_view line) { return line.find('\t') != std::string_view::npos; }
bool has_inner_tab(std::string_view line) { return has_tab(trimmed(line)); }
bool may_be_mark(std::string_view line) { return line.front() == '#' || line.front() == '-'; }
bool is_conlleval_boundary(std::string_view line) { return starts_with_word(line, "-X-"); }
bool may_be_row(const Line& line) {
  if (line.text.empty() || !may_be_mark(line.text)) return !line.text.empty();
  return line.text.front() != '#' && !is_docstart(line.text) && !is_conlleval_boundary(line.text);
}

void split_tabbed(std::string_view line, Cells& cells) {
  split_at_tabs(line, cells);
  for (auto& text : cells) text = trimmed(text);
  while (cells.back().empty()) cells.pop_back();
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

std::string_view last_word(std::string_view line) {
  line = trimmed(line);
  return line.substr(line.find_last_of(" \t") + 1);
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
    if (!may_be_mark(line)) return Role::token;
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
    block_ = block;
    for (; !block.empty(); block = block.subspan(1)) {
      const Line& line = block.front();
      if (may_be_mark(line.text) && take_mark(line)) continue;
      if (!is_at_top_ || !skip_header(line, block.subspan(1))) {
        parse_row(line, block.subspan(1));
      }
    }
  }

  // False if the line is an ordinary row. Files to be scored are read as conlleval reads them.
  bool take_mark(const Line& line) {
    if (are_last_ && is_conlleval_boundary(line.text)) {
      if (out().has_open_sentence()) out().end_sentence();
      return true;
    }
    // GermEval gives a sentence's source so, where its rows have their numbers.
    if (skips_first_ && line.text.starts_with("#\t") && !out().has_open_sentence()) {
      out().add_comment(fmt::format("# {}", trimmed(line.text.substr(1))));
      return true;
    }
    const bool is_mark = is_docstart(line.text) ? !are_last_ || count_words(line.text) <= width()
                                                : line.text.front() == '#' && is_comment(line.text);
    if (is_mark) out().add_comment(line.text);
    return is_mark;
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
    if (is_docstart(line.text)) return false;
    is_at_top_ = false;
    if (split(line.text)) {
      refuse_export(line);
      if (names_the_columns()) {
        refuse_numbered_sentences(line, below);
        return true;
      }
    }
    if (!is_title(line.text, below)) return false;
    malformed(line.number,
              fmt::format("'{}' is unlike the rows below it (a title must begin with '# ')",
                          excerpt(line.text)));
    return true;
  }

  // A spreadsheet can save a table in ways that would make every row wrong.
  void refuse_export(const Line& line) {
    if (cells_.size() > 1 && std::ranges::all_of(cells_, is_in_quotes)) {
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

  // Only a blank line ends a sentence here, so a column of their numbers would go unheeded.
  void refuse_numbered_sentences(const Line& header, std::span<const Line> below) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find_if(cells_, names_sentences) - cells_.begin());
    if (place == cells_.size()) return;
    std::string_view first;
    for (const Line& row : below) {
      if (!may_be_row(row)) continue;
      split(row.text);
      if (place >= cells_.size() || cells_[place].empty()) continue;
      if (first.empty()) first = cells_[place];
      if (cells_[place] == first) continue;
      throw Failure(
          "{}:{}: a column numbers the sentences, with no blank line between them; read the file "
          "with --from csv ('format: csv')",
          out().source(), header.number);
    }
  }

  bool is_title(std::string_view line, std::span<const Line> below) const {
    if (labels::is_span_tag(last_word(line)) && count_words(line) > 1) return false;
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
    return std::ranges::count_if(cells_, [](auto name) { return is_usual_column_name(name); }) > 1;
  }

  void parse_row(const Line& line, std::span<const Line> below) {
    const bool is_whole = split(line.text);
    if ((is_whole && cells_.size() == usual_.width()) || split_odd_row(line, below)) add_row(line);
  }

  // For the first row, and any unlike it. False if it is no token.
  [[gnu::cold]] bool split_odd_row(const Line& line, std::span<const Line> below) {
    if (is_docstart(line.text)) {  // in a file to be scored
      split_at_blanks(line.text, cells_);
      return true;
    }
    if (usual_.width() == 0) learn_usual_row(line, below);
    if (split_space_token(line.text)) return true;
    if (!split(line.text) && !split_mixed_row(line)) {
      if (is_heading(line, below)) {
        out().add_comment(fmt::format("# {}", line.text));
      } else {
        malformed(line.number, describe_fault(line.text));
      }
      return false;
    }
    while (cells_.size() > width() && text::visible_part(cells_.back()).empty()) cells_.pop_back();
    if (!is_shifted()) return true;
    malformed(
        line.number,
        fmt::format("'{}' has {} cells, where the rows around it have {} (if a word or a label "
                    "holds spaces, put tabs between the columns, and only there)",
                    excerpt(line.text), cells_.size(), usual_.width()));
    return false;
  }

  void learn_usual_row(const Line& first, std::span<const Line> below) {
    std::vector<Cells> rows;
    for (const auto lines : {std::span(&first, 1), below, lines_ahead()}) {
      for (const Line& line : lines) {
        if (rows.size() == UsualRow::rows_to_sample) break;
        if (!may_be_row(line) && &line != &first) continue;
        if (has_inner_tab(line.text) || (width() == 1 && line.text.ends_with('\t'))) {
          split_tabbed(line.text, rows.emplace_back());
        } else {
          split_at_blanks(line.text, rows.emplace_back());
        }
      }
    }
    usual_ = UsualRow(rows, width(), are_last_);
    if (uses_tabs_ || !usual_.may_have_spaces_in_types()) return;
    throw Failure(
        "{}:{}: a word follows every label, as in '{}', and may be part of it; if so, put tabs "
        "between the columns; if it is a column, name it '_'",
        out().source(), first.number, excerpt(first.text));
  }

  // Whether a row has more cells than is usual, so that those named may be the wrong ones.
  bool is_shifted() const {
    if (cells_.size() <= std::max(usual_.width(), width())) return false;
    if (are_last_) return !usual_.is_label(cell(0)) || !usual_.is_label(cell(1));
    if (!uses_tabs_) return true;
    // Tabs are meant, so a further cell is a note, unless the label has moved into it.
    if (usual_.is_label(cells_[width() - 1]) || !usual_.is_label(cells_.back())) return false;
    const auto tabs = static_cast<std::ptrdiff_t>(cells_.size()) - 1;
    const auto is_narrower = [&](const Line& row) {
      return may_be_row(row) && std::ranges::count(row.text, '\t') < tabs;
    };
    const auto near = block_.first(std::min<std::size_t>(block_.size(), 100));
    return width() > 1 && (block_.size() == 1 || std::ranges::any_of(near, is_narrower));
  }

  // A row whose word is a space. It has the usual cells, counting that one.
  bool split_space_token(std::string_view line) {
    const std::size_t word = layout_.word.value_or(0);
    if (has_tab(line)) {
      split_at_tabs(line, cells_);
      if (word >= cells_.size() || cells_[word].empty() || !trimmed(cells_[word]).empty())
        return false;
      const std::string_view space = cells_[word];
      split_tabbed(line, cells_);
      cells_.resize(std::max(cells_.size(), word + 1));
      cells_[word] = space;
    } else {
      if (word > 0 || uses_tabs_ || !line.starts_with("  ")) return false;
      split_at_blanks(line, cells_);
      if (!usual_.is_label(cells_.back())) return false;
      cells_.insert(cells_.begin(), line.substr(0, 1));
    }
    return cells_.size() == std::max(usual_.width(), width()) && has_every_value();
  }

  [[gnu::always_inline]] void add_row(const Line& line) {
    for (std::size_t column = 0; column < layout_.places.size(); ++column) {
      out().add_label(column, cell(layout_.places[column]));
    }
    const std::string_view word = layout_.word ? cell(*layout_.word) : cells_.front();
    if (!layout_.word) out().add_label(layout_.places.size(), word);
    out().add_word(word, line.number);
  }

  // Fills cells_, and says whether every loaded column has a value. A tab after the only column
  // shows that its spaces are part of the word.
  [[gnu::always_inline]] bool split(std::string_view line) {
    if (uses_tabs_ || (width() == 1 && line.ends_with('\t'))) {
      split_tabbed(line, cells_);
    } else {
      split_at_blanks(line, cells_);
    }
    if (cells_.size() < width() && cells_.size() >= layout_.needed_cells)
      cells_.resize(width(), "O");
    return has_every_value();
  }

  bool has_every_value() const {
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
  std::span<const Line> block_;
  UsualRow usual_;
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
