#include "core/formats/conllu.hpp"

#include <charconv>
#include <filesystem>
#include <utility>

#include "core/formats/read/parser.hpp"
#include "core/io/cells.hpp"

namespace tagline::core {
namespace {

std::uint32_t number_in(std::string_view digits) {
  std::uint32_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

class ConlluParser final : public SentenceParser {
 public:
  ConlluParser(const ParserSetup& setup, const Names& names)
      : SentenceParser(setup, names), names_(names) {
    for (const std::string& name : names) fields_.push_back(conllu::field_of(name));
  }

 private:
  // A row such as "1-2 don't", whose words follow it.
  struct MultiwordToken {
    Range bytes{};
    std::uint32_t next_byte = 0;  // where the next word begins, while the words spell the token
    std::uint32_t last_word = 0;
  };

  Role role_of(std::string_view line) const override {
    if (line.front() != '#') return Role::token;
    return is_newdoc(line) ? Role::document_mark : Role::comment;
  }

  void parse(std::span<const Line> block) override {
    std::string& kept = out().batch().conllu;
    multiword_ = {};
    for (const Line& line : block) {
      const std::string_view row = trimmed(line.text);
      if (row.front() == '#') {
        if (row.starts_with("# newpar")) gap_ = "\n\n";
        out().add_comment(line.text.substr(line.text.find('#')));
        kept.append(line.text) += '\n';
      } else if (parse_row(row, line.number)) {
        kept.append(row) += '\n';
      }
    }
    kept += '\n';
  }

  bool parse_row(std::string_view row, std::uint64_t line) {
    split_at_tabs(row, cells_);
    if (const std::string fault = find_fault(); !fault.empty()) {
      malformed(line, fault);
      return false;
    }
    const std::string_view id = cells_[conllu::id];
    if (is_number(id)) {
      add_word(number_in(id), line);
    } else if (const std::size_t dash = id.find('-'); dash != std::string_view::npos) {
      const Range bytes = add_form();
      multiword_ = {bytes, bytes.begin, number_in(id.substr(dash + 1))};
    }
    return true;
  }

  std::string find_fault() {
    if (cells_.size() < conllu::layers.size()) {
      return fmt::format("expected the {} columns of CoNLL-U, with tabs between, but found {}",
                         conllu::layers.size(), cells_.size());
    }
    const std::string_view id = cells_[conllu::id];
    if (!is_number(id)) {
      const std::size_t split = id.find_first_of("-.");
      if (is_number(id.substr(0, split)) && is_number(id.substr(split + 1))) return {};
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
    return conllu::find_entry(cells_[conllu::misc], names_[column]).value_or("");
  }

  void add_word(std::uint32_t id, std::uint64_t line) {
    const std::string_view form = cells_[conllu::form];
    const bool is_part = multiword_.last_word > 0 && id <= multiword_.last_word;
    out().add_token(is_part ? bytes_of_part(form, id) : add_form(), line);
    for (std::size_t column = 0; column < names_.size(); ++column) {
      out().add_label(column, fields_[column] ? value_of(column) : unescaped(value_of(column)));
    }
  }

  // Words that do not spell their token, such as "de" and "el" in "del", share the rest of it.
  Range bytes_of_part(std::string_view form, std::uint32_t id) {
    Documents& batch = out().batch();
    const Range rest{multiword_.next_byte, multiword_.bytes.end};
    const std::string_view text = slice(batch.text.unended(), rest);
    const bool is_last = id == multiword_.last_word;
    if (!is_last && form.size() < text.size() && text.starts_with(form)) {
      multiword_.next_byte += form.size();
      return {rest.begin, multiword_.next_byte};
    }
    if (text != form) batch.respelt_words.emplace(batch.tokens.size(), form);
    return rest;
  }

  Range add_form() {
    if (out().text_size() > 0) out().add_text(gap_);
    const std::uint32_t begin = out().text_size();
    out().add_text(cells_[conllu::form]);
    gap_ = conllu::find_entry(cells_[conllu::misc], "SpaceAfter") == "No" ? "" : " ";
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
  std::vector<std::optional<std::size_t>> fields_;
  Cells cells_;
  MultiwordToken multiword_;
  std::string_view gap_;  // goes before the next token in the text
  std::string value_;
};

}  // namespace

std::unique_ptr<Parser> make_conllu_parser(const ParserSetup& setup) {
  return std::make_unique<ConlluParser>(setup, requested_columns(setup.options));
}

Names misc_keys(const std::string& path, const ReadOptions& options) {
  Names names;
  std::error_code error;
  if (options.format != Format::conllu || !std::filesystem::is_regular_file(path, error)) return {};
  sample_lines(path, options, 10'000, [&](std::string_view line) {
    if (line.starts_with('#')) return;
    for (std::string_view misc = line.substr(line.rfind('\t') + 1); !misc.empty();) {
      const std::string_view entry = take_until(misc, '|');
      const std::string key(entry.substr(0, entry.find('=')));
      if (key != entry) add_once(names, key);
    }
  });
  return names;
}

Names further_columns(const std::string& path, const ReadOptions& options) {
  if (options.format != Format::conllu) return {};
  Names names{"upos", "deps", "misc"};
  for (const auto& key : misc_keys(path, options)) add_once(names, key);
  return names;
}

}  // namespace tagline::core
