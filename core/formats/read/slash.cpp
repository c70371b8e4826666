// A sentence a line, as "word/TAG word/TAG" or "word_TAG word_TAG".
#include <utility>

#include "core/formats/read/column_layout.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Only the word may hold the separator, so the parts around it are taken from the two ends.
bool split_parts(std::string_view token, char separator, std::size_t word, Cells& parts) {
  for (std::size_t place = 0; place < word; ++place) {
    const std::size_t split = token.find(separator, 1);
    if (split == std::string_view::npos) return false;
    parts[place] = token.substr(0, split);
    token.remove_prefix(split + 1);
  }
  for (std::size_t place = parts.size() - 1; place > word; --place) {
    const std::size_t split = token.substr(0, token.size() - 1).rfind(separator);
    if (split == std::string_view::npos) return false;
    parts[place] = token.substr(split + 1);
    token = token.substr(0, split);
  }
  parts[word] = token;
  return !token.empty();
}

class SlashParser final : public SentenceParser {
 public:
  SlashParser(const ParserSetup& setup, ColumnLayout layout)
      : SentenceParser(setup, layout.loaded), layout_(std::move(layout)) {}

 private:
  Role role_of(std::string_view line) const override {
    return is_docstart(line) ? Role::document_mark : Role::sentence;
  }

  void parse(std::span<const Line> block) override {
    for (const Line& line : block) {
      if (is_docstart(line.text)) {
        out().add_comment(line.text);
        continue;
      }
      if (parts_.empty()) choose_separator(line);
      split_at_blanks(line.text, tokens_);
      const auto bad = std::ranges::find_if_not(tokens_, [&](auto token) { return split(token); });
      if (bad != tokens_.end()) {
        malformed(line.number,
                  fmt::format("expected {} but found '{}'",
                              join(layout_.declared, {&separator_, 1}), excerpt(*bad)));
        continue;
      }
      for (const std::string_view token : tokens_) add_token(token, line.number);
    }
  }

  // The one that splits more of the first document's tokens. If only `word` is wanted, the tokens
  // may have a tag to leave out, or none.
  void choose_separator(const Line& first) {
    parts_.resize(std::max<std::size_t>(2, layout_.declared.size()));
    std::size_t all = 0;
    std::size_t with_slash = 0;
    std::size_t with_underscore = 0;
    for (const auto lines : {std::span(&first, 1), lines_ahead()}) {
      for (const Line& line : lines) {
        split_at_blanks(line.text, tokens_);
        all += tokens_.size();
        for (const std::string_view token : tokens_) {
          with_slash += split_parts(token, '/', *layout_.word, parts_) ? 1 : 0;
          with_underscore += split_parts(token, '_', *layout_.word, parts_) ? 1 : 0;
        }
      }
    }
    separator_ = with_underscore > with_slash ? '_' : '/';
    if (2 * std::max(with_slash, with_underscore) <= all) parts_.resize(layout_.declared.size());
  }

  bool split(std::string_view token) {
    return split_parts(token, separator_, *layout_.word, parts_);
  }

  void add_token(std::string_view token, std::uint64_t line) {
    split(token);
    out().add_word(parts_[*layout_.word], line);
    for (std::size_t column = 0; column < layout_.places.size(); ++column) {
      out().add_label(column, parts_[layout_.places[column]]);
    }
  }

  ColumnLayout layout_;
  char separator_ = '/';
  Cells tokens_;
  Cells parts_;
};

}  // namespace

std::unique_ptr<Parser> make_slash_parser(const ParserSetup& setup) {
  ParserSetup with_word = setup;
  with_word.options.columns_are_last = false;
  const Names& names = setup.options.columns;
  return std::make_unique<SlashParser>(
      setup, ColumnLayout(with_word, names.empty() ? Names{"word", "pos"} : names));
}

}  // namespace tagline::core
