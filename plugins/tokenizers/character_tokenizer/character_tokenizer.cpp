#include <algorithm>
#include <tagline/plugin.hpp>
#include <tagline/text/graphemes.hpp>
#include <tagline/text/unicode.hpp>
#include <utility>

namespace {

using namespace tagline;

using text::Category;

bool is_letter(Category category) {
  return category == Category::uppercase || category == Category::lowercase ||
         category == Category::uncased;
}

text::CodePoint first_of(std::string_view token) { return *text::CodePoints(token).begin(); }

std::string_view text_of(std::string_view text, Range token) {
  return text.substr(token.begin, token.end - token.begin);
}

// Corpora write a name as "o ' n e i l". In a line where no two letters touch, this drops each lone
// space between two characters of a name.
void join_spaced_letters(std::string_view text, std::vector<Range>& tokens) {
  const auto is_of_word = [&](Range token) {
    const Category category = first_of(text_of(text, token)).category;
    return is_letter(category) || category == Category::mark;
  };
  const auto touch = [&](Range a, Range b) {
    return is_of_word(a) && is_letter(first_of(text_of(text, b)).category);
  };
  if (std::ranges::adjacent_find(tokens, touch) != tokens.end()) return;
  const auto is_of_name = [&](Range token) {
    const text::CodePoint c = first_of(text_of(text, token));
    return is_of_word(token) || c.category == Category::hyphen || c.value == U'\'' ||
           c.value == U'’';
  };
  std::size_t kept = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool joins = kept > 0 && i + 1 < tokens.size() && text_of(text, tokens[i]) == " " &&
                       is_of_name(tokens[kept - 1]) && is_of_name(tokens[i + 1]);
    if (!joins) tokens[kept++] = tokens[i];
  }
  tokens.resize(kept);
}

// "k a r t" and "Kart" give the same tokens.
class CharacterTokenizer final : public Tokenizer {
 public:
  static constexpr About about{"character-tokenizer", "1.0",
                               "Makes each line a sentence whose tokens are its characters"};
  static constexpr auto unit =
      Option<std::string>{"unit", "What counts as a character", "code_point"}.one_of(
          "grapheme|code_point");
  static constexpr Option<bool> ignore_case{"ignore_case", "Let features see no case", true};
  static constexpr Option<bool> keep_spaces{
      "keep_spaces", "Make tokens of the spaces between words, though not of those in 'k a r t'",
      false};
  static constexpr auto options = std::tuple{unit, ignore_case, keep_spaces};

  explicit CharacterTokenizer(const Config& config)
      : clusters_(config[unit] == "grapheme"),
        folds_case_(config[ignore_case]),
        keeps_spaces_(config[keep_spaces]),
        language_(config.language()) {}

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    auto& work = scratch.get<Work>();
    const auto end_sentence = [&] {
      if (keeps_spaces_) {
        if (ends_in_space(text, work.tokens)) work.tokens.pop_back();
        join_spaced_letters(text, work.tokens);
      }
      out.add(work.tokens);
      work.tokens.clear();
    };
    work.cutter.cut(text, work.offsets);
    for (std::size_t i = 0; i + 1 < work.offsets.size(); ++i) {
      const Range bytes{work.offsets[i], work.offsets[i + 1]};
      add_cluster(text, bytes, work);
      const bool is_full = !keeps_spaces_ && work.tokens.size() >= longest_sentence;
      if (text[bytes.end - 1] == '\n' || is_full) end_sentence();
    }
    end_sentence();
  }

  void normalise(std::string_view word, Labels& out) const override {
    const std::string shown = keeps_spaces_ ? visible_part(word) : std::string(word);
    std::string folded(shown);
    if (folds_case_) text::fold_case(shown, language_, folded);
    std::string composed;
    text::compose(folded, composed);
    out.add(composed);
  }

 private:
  // No name is as long, and it bounds the lattices of the stages that follow. With spaces kept,
  // a line is not one name, and the stage that splits it sets the bound.
  static constexpr std::size_t longest_sentence = 1000;

  struct Work {
    text::GraphemeCutter cutter;
    std::vector<std::uint32_t> offsets;
    std::vector<Range> tokens;
    std::string composed;
  };

  // An accented letter is one token however it is encoded.
  static bool composes_to_one(std::string_view cluster, std::string& composed) {
    text::compose(cluster, composed);
    return text::first_code_points(composed, 1).size() == composed.size();
  }

  static std::string visible_part(std::string_view token) {
    if (first_of(token).category == Category::space) return " ";
    std::string visible;
    for (const text::CodePoint& c : text::CodePoints(token)) {
      if (visible.empty() || c.category != Category::invisible) visible += c.bytes;
    }
    return visible;
  }

  static bool ends_in_space(std::string_view text, const std::vector<Range>& tokens) {
    return !tokens.empty() && first_of(text_of(text, tokens.back())).category == Category::space;
  }

  // A run of spaces is one token. An invisible character, such as the joiner in an emoji, goes with
  // the token before it, so that the tokens spell the whole line.
  static void add_blank(std::string_view text, Range bytes, Category category,
                        std::vector<Range>& tokens) {
    if (tokens.empty()) return;
    if (category == Category::invisible || ends_in_space(text, tokens)) {
      tokens.back().end = bytes.end;
    } else {
      tokens.push_back(bytes);
    }
  }

  void add_cluster(std::string_view text, Range whole, Work& work) const {
    const std::string_view cluster = text_of(text, whole);
    std::uint32_t at = whole.begin;
    const bool is_whole =
        clusters_ || cluster.size() == 1 || composes_to_one(cluster, work.composed);
    bool has_begun = false;
    for (const text::CodePoint& c : text::CodePoints(cluster)) {
      const Range bytes{at, at + static_cast<std::uint32_t>(c.bytes.size())};
      at = bytes.end;
      if (c.category == Category::space || c.category == Category::invisible) {
        if (keeps_spaces_) add_blank(text, bytes, c.category, work.tokens);
      } else if (std::exchange(has_begun, true) && is_whole) {
        work.tokens.back().end = bytes.end;
      } else {
        work.tokens.push_back(bytes);
      }
    }
  }

  bool clusters_;
  bool folds_case_;
  bool keeps_spaces_;
  std::string language_;
};

}  // namespace

TAGLINE_PLUGIN(CharacterTokenizer)
