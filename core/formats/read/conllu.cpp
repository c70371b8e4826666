// CoNLL-U, and CoNLL-U Plus, whose first line declares its columns.
#include "core/formats/conllu.hpp"

#include <charconv>
#include <filesystem>
#include <utility>

#include "core/formats/multiword.hpp"
#include "core/formats/read/parser.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/cells.hpp"

namespace tagline::core {
namespace {

std::uint32_t number_in(std::string_view digits) {
  std::uint32_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

// A column such as "TAG" or "X:LABEL" stands for the one that is wanted.
Names layers_for(const conllu::Columns& columns, const Names& wanted) {
  return columns_of_header(columns.layers, wanted);
}

conllu::Columns columns_of_file(const std::string& path, const ReadOptions& options) {
  std::optional<conllu::Columns> declared;
  sample_lines(path, options, 100, [&](std::string_view line) {
    if (!declared) declared = conllu::Columns::declared_by(line);
  });
  return declared.value_or(conllu::Columns());
}

class ConlluParser final : public SentenceParser {
 public:
  ConlluParser(const ParserSetup& setup, const Names& names)
      : SentenceParser(setup, names),
        names_(names),
        needs_declaration_(setup.options.format == Format::conllup) {
    find_fields();
  }

 private:
  // A row such as "1-2 don't", whose words follow it.
  struct MultiwordToken {
    Range rest{};  // of its bytes
    std::uint32_t first_token = 0;
    std::uint32_t last_word = 0;
  };

  Role role_of(std::string_view line) const override {
    if (line.front() != '#') return Role::token;
    if (!line.starts_with("# ") && line.find('\t') != std::string_view::npos) return Role::token;
    return is_newdoc(line) ? Role::document_mark : Role::comment;
  }

  void find_fields() {
    fields_.clear();
    const Names layers = layers_for(columns_, names_);
    for (const std::string& name : names_) {
      const auto found = std::ranges::find(layers, name);
      fields_.push_back(found != layers.end() ? std::optional<std::size_t>(found - layers.begin())
                                              : columns_.find(name));
    }
  }

  void declare(conllu::Columns columns, std::uint64_t line) {
    if (has_rows_ && columns.names != columns_.names) {
      throw Failure("{}:{}: these are not the columns of the rows above; keep the files apart",
                    out().source(), line);
    }
    columns_ = std::move(columns);
    is_declared_ = true;
    find_fields();
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (fields_[column] || (columns_.misc && column > 0)) continue;
      throw Failure("{}:{}: there is no column '{}' among {}; declare it, or ask for another",
                    out().source(), line, column == 0 ? "FORM" : names_[column],
                    join(columns_.names, " "));
    }
  }

  // Tags that are not universal are written as XPOS. So in a sentence with no UPOS, `pos` is XPOS,
  // unless that is asked for too.
  void choose_pos_field() {
    const auto column = std::ranges::find(names_, "pos") - names_.begin();
    if (column == std::ssize(names_) || contains(names_, "xpos")) return;
    const auto upos = std::ranges::find(columns_.names, "UPOS") - columns_.names.begin();
    const auto xpos = std::ranges::find(columns_.names, "XPOS") - columns_.names.begin();
    if (std::max(upos, xpos) == std::ssize(columns_.names)) return;
    const bool has_upos = std::ranges::any_of(block_, [&](const Line& line) {
      if (columns_.is_comment(line.text)) return false;
      split_at_tabs(line.text, cells_);
      return upos < std::ssize(cells_) && cells_[upos] != "_";
    });
    fields_[column] = has_upos ? upos : xpos;
  }

  void parse(std::span<const Line> block) override {
    std::string& kept = out().batch().conllu;
    const std::size_t size_before = kept.size();
    block_ = block;
    multiword_ = {};
    choose_pos_field();
    for (const Line& line : block) {
      std::string_view row = trimmed(line.text);
      if (columns_.form == 0 && line.text.starts_with(" \t"))
        row = {line.text.data(), row.data() + row.size()};
      if (columns_.is_comment(row)) {
        if (auto declared = conllu::Columns::declared_by(row)) {
          declare(std::move(*declared), line.number);
          choose_pos_field();
          continue;
        }
        if (row.starts_with("# newpar")) gap_ = "\n\n";
        out().add_comment(line.text.substr(line.text.find('#')));
        kept.append(line.text) += '\n';
      } else if (parse_row(row, line.number)) {
        kept.append(row) += '\n';
      }
    }
    if (kept.size() > size_before) kept += '\n';
    if (out().batch().conllu_columns != columns_.names)
      out().batch().conllu_columns = columns_.names;
  }

  bool parse_row(std::string_view row, std::uint64_t line) {
    if (needs_declaration_ && !is_declared_) {
      throw Failure(
          "{}:{}: CoNLL-U Plus must begin by declaring its columns, as in '# global.columns = ID "
          "FORM UPOS'; add that line, or read the file with --from conllu",
          out().source(), line);
    }
    has_rows_ = true;
    split_at_tabs(row, cells_);
    if (const std::string fault = find_fault(); !fault.empty()) {
      malformed(line, fault);
      return false;
    }
    const std::string_view id = row_id();
    if (is_number(id)) {
      add_word(number_in(id), line);
    } else if (const std::size_t dash = id.find('-'); dash != std::string_view::npos) {
      multiword_ = {add_form(), static_cast<std::uint32_t>(out().batch().tokens.size()),
                    number_in(id.substr(dash + 1))};
    }
    return true;
  }

  std::string_view row_id() const { return columns_.id ? cells_[*columns_.id] : "0"; }
  std::string_view misc() const { return columns_.misc ? cells_[*columns_.misc] : ""; }

  // Some corpora add columns to CoNLL-U, but to a whole sentence. In one row, a tab has slipped in.
  bool are_all_as_wide() const {
    const auto is_narrower = [&](const Line& line) {
      const auto tabs = static_cast<std::size_t>(std::ranges::count(trimmed(line.text), '\t'));
      return is_number(line.text.substr(0, line.text.find('\t'))) && tabs + 1 < cells_.size();
    };
    return !is_declared_ &&
           std::ranges::none_of(block_.first(std::min<std::size_t>(block_.size(), 100)),
                                is_narrower);
  }

  std::string find_fault() {
    if (cells_.size() < columns_.names.size() ||
        (cells_.size() > columns_.names.size() && !are_all_as_wide())) {
      return fmt::format("expected the {} columns of CoNLL-U, with tabs between, but found {}",
                         columns_.names.size(), cells_.size());
    }
    const std::string_view id = row_id();
    if (!is_number(id)) {
      const std::size_t split = id.find_first_of("-.");
      if (is_number(id.substr(0, split)) && is_number(id.substr(split + 1)))
        return id[split] == '-' && cells_[*columns_.form].empty() ? "the column 'word' is empty"
                                                                  : "";
      return fmt::format("expected an ID such as 3, 3-4 or 3.1 but found '{}'", excerpt(id));
    }
    if (id == "1" && out().has_open_sentence())
      return "a sentence begins without a blank line above it";
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (!value_of(column).empty()) continue;
      if (fields_[column]) return fmt::format("the column '{}' is empty", names_[column]);
      return fmt::format("'{0}' is no column of CoNLL-U, and MISC has no '{0}='", names_[column]);
    }
    return {};
  }

  std::string_view value_of(std::size_t column) const {
    if (fields_[column]) return cells_[*fields_[column]];
    return conllu::find_entry(misc(), names_[column]).value_or("");
  }

  void add_word(std::uint32_t id, std::uint64_t line) {
    const std::string_view form = cells_[*columns_.form];
    const bool is_part = multiword_.last_word > 0 && id <= multiword_.last_word;
    out().add_token(is_part ? bytes_of_part(form, id) : add_form(), line);
    for (std::size_t column = 0; column < names_.size(); ++column) {
      out().add_label(column, fields_[column] ? value_of(column) : unescaped(value_of(column)));
    }
  }

  Range bytes_of_part(std::string_view form, std::uint32_t id) {
    Documents& batch = out().batch();
    const auto token = static_cast<std::uint32_t>(batch.tokens.size());
    if (token == multiword_.first_token) batch.multiword_tokens.push_back({token, token});
    if (!batch.multiword_tokens.empty() && batch.multiword_tokens.back().end == token)
      ++batch.multiword_tokens.back().end;
    const std::string_view text = batch.text.unended();
    const Range bytes = take_word(text, multiword_.rest, form, id == multiword_.last_word);
    if (slice(text, bytes) != form) batch.respelt_words.emplace(token, form);
    return bytes;
  }

  Range add_form() {
    if (out().text_size() > 0) out().add_text(gap_);
    const std::uint32_t begin = out().text_size();
    out().add_text(cells_[*columns_.form]);
    gap_ = conllu::find_entry(misc(), "SpaceAfter") == "No" ? "" : " ";
    return {begin, out().text_size()};
  }

  std::string_view unescaped(std::string_view value) {
    value_ = value;
    for (std::size_t at = 0; (at = value_.find(conllu::escaped_bar, at)) != std::string::npos;) {
      value_.replace(at, conllu::escaped_bar.size(), "|");
    }
    return value_;
  }

  Names names_;
  bool needs_declaration_;
  bool is_declared_ = false;
  std::span<const Line> block_;
  bool has_rows_ = false;
  conllu::Columns columns_;
  std::vector<std::optional<std::size_t>> fields_;
  Cells cells_;
  MultiwordToken multiword_;
  std::string_view gap_;  // goes before the next token in the text
  std::string value_;
};

// What the words of a file have in DEPS and MISC.
class FieldSurvey {
 public:
  void add(std::string_view deps, std::string_view misc) {
    has_deps_ = has_deps_ || deps != "_";
    const auto is_lacking = [&](const std::string& key) {
      return conllu::find_entry(misc, key).value_or("").empty();
    };
    if (std::erase_if(common_, is_lacking) > 0) has_others_ = true;
    for (std::string_view rest = misc; !rest.empty();) {
      const std::string_view entry = take_until(rest, '|');
      if (entry == "_" || entry == "SpaceAfter=No") continue;  // the text shows that
      const std::string key(entry.substr(0, entry.find('=')));
      if (is_first_ && can_be_column(key) && !is_lacking(key)) add_once(common_, key);
      has_others_ = has_others_ || !contains(common_, key);
    }
    is_first_ = false;
  }

  Names columns() const {
    Names names = common_;
    if (has_deps_) names.insert(names.begin(), "deps");
    if (has_others_) names.emplace_back("misc");
    return names;
  }

 private:
  static bool can_be_column(const std::string& key) {
    return !key.empty() && !conllu::Columns().find(key) &&
           !contains({"_", "text", "start", "end", "scores"}, key);
  }

  Names common_;  // keys that every word has
  bool has_others_ = false;
  bool has_deps_ = false;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Parser> make_conllu_parser(const ParserSetup& setup) {
  return std::make_unique<ConlluParser>(setup, requested_columns(setup.options));
}

Names conllup_columns(const std::string& path, const ReadOptions& options) {
  Names names = layers_for(columns_of_file(path, options), options.gold);
  std::erase_if(names, [](const auto& name) { return contains({"id", "deps", "misc"}, name); });
  return names;
}

Names filled_columns(const std::string& path, const ReadOptions& options) {
  if (!is_conllu(options.format)) return {};
  if (std::error_code error; path == "-" || !std::filesystem::is_regular_file(path, error)) {
    return {"deps", "misc"};
  }
  const conllu::Columns columns = columns_of_file(path, options);
  const auto deps = columns.find("deps");
  FieldSurvey survey;
  Cells cells;
  sample_lines(path, options, UINT64_MAX, [&](std::string_view line) {
    if (columns.is_comment(line)) return;
    split_at_tabs(trimmed(line), cells);
    if (cells.size() < columns.names.size() || (columns.id && !is_number(cells[*columns.id])))
      return;
    survey.add(deps ? cells[*deps] : "_", columns.misc ? cells[*columns.misc] : "_");
  });
  return survey.columns();
}

namespace {

// The keys of MISC in a file's first rows.
Names misc_keys(const std::string& path, const ReadOptions& options) {
  Names names;
  std::error_code error;
  if (!is_conllu(options.format) || !std::filesystem::is_regular_file(path, error)) return {};
  const auto place = columns_of_file(path, options).misc;
  Cells cells;
  sample_lines(path, options, 10'000, [&](std::string_view line) {
    split_at_tabs(line, cells);
    if (line.starts_with('#') || !place || *place >= cells.size()) return;
    for (std::string_view misc = cells[*place]; !misc.empty();) {
      const std::string_view entry = take_until(misc, '|');
      const std::string key(entry.substr(0, entry.find('=')));
      if (key != entry) add_once(names, key);
    }
  });
  return names;
}

}  // namespace

Names further_columns(const std::string& path, const ReadOptions& options) {
  if (!is_conllu(options.format)) return {};
  Names names{"upos", "deps", "misc"};
  for (const auto& key : misc_keys(path, options)) add_once(names, key);
  return names;
}

}  // namespace tagline::core
