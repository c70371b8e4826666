#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>
#include <vector>

#include "tokenize.hpp"

namespace tagline::tests {
namespace {

const std::vector<std::string> spaces = {" ", "\n", "\r\n", "\t", "\u00A0", "\u2029"};

const std::vector<std::string> invisibles = {"\u200D", "\u200B", "\uFEFF"};

// Whether the text is its tokens, in order, with nothing visible left between.
bool is_covered(const testing::StageTester& tokenizer, std::string_view text) {
  const auto skip_spaces = [&] {
    for (std::size_t before = 0; before != text.size();) {
      before = text.size();
      for (const auto& blanks : {spaces, invisibles}) {
        for (const auto& blank : blanks) {
          if (text.starts_with(blank)) text.remove_prefix(blank.size());
        }
      }
    }
  };
  for (const auto& sentence : tokenizer.cut(std::string(text))) {
    for (const auto& token : sentence) {
      skip_spaces();
      const bool splits_character = (token[0] & 0xC0) == 0x80;
      if (token.empty() || splits_character || !text.starts_with(token)) return false;
      for (const auto& space : spaces) {
        if (token.find(space) != std::string::npos) return false;
      }
      text.remove_prefix(token.size());
    }
  }
  skip_spaces();
  return text.empty();
}

TEST(Tokens, AreOrderedSlicesThatCoverAllButSpaces) {
  std::vector<std::string> pieces = {
      "a",      "I",      "Dr",     "No",   "can",  "not", "n't",     "'s",     "l'",
      "que",    "e",      "km",     "U.S",  "www.", "com", "http://", "1",      "90",
      "555",    "’",      "…",      "“",    "।",    "सी",  "डॉ",      "\u093C", "\u0301",
      "\u200D", "\u200B", "\uFEFF", "😀",   "🇮",    "‼",   "北京",    "カ",     "ไทย",
      "\u0E31", "ש",      "한",     "\x01", "¹",    "ʼ",   "आई",      "\n\n"};
  for (const char c : std::string_view("...,:;!?'\"`-+/@#&%$_|()[]<>")) pieces.emplace_back(1, c);
  pieces.insert(pieces.end(), spaces.begin(), spaces.end());

  std::vector<testing::StageTester> tokenizers;
  for (const auto* language : {"en", "hi", "und", "de", "it"})
    tokenizers.push_back(load_tokenizer(language));
  for (const auto* options : {"{tokens: characters}", "{tokens: whitespace, sequences: lines}",
                              "{token_pattern: '\\S+'}"}) {
    tokenizers.push_back(load_tokenizer("en", options));
  }
  tokenizers.push_back(load_tokenizer(
      "en", "{split_hyphens: false, clitics: [l', que, \u093C], special_cases: [a \u0301, 1 a]}"));

  const auto property = [&] {
    std::string text;
    for (const auto& piece :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
      text += piece;
    }
    for (const auto& tokenizer : tokenizers) RC_ASSERT(is_covered(tokenizer, text));
  };
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 500;
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty(property), {}, parameters, silent, {});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

std::string repeated(std::string_view piece, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += piece;
  return text;
}

// Quadratic work on any of these would run into the test's time limit.
TEST(Tokens, ComeFromAMegabyteOfOneThing) {
  const auto tokenizer = load_tokenizer();
  for (const auto* piece : {".", "a", "\u0301", "ภาษาไทย", "北", "a-", "a.Bc", "1-", "1,", "a@",
                            "'s", "🇮", ".[", ".¹", "a.1,"}) {
    const std::string text = repeated(piece, 1 << 20);
    std::string joined;
    for (const auto& sentence : tokenizer.cut(text)) {
      for (const auto& token : sentence) joined += token;
    }
    EXPECT_TRUE(joined == text) << piece;
  }
}

TEST(Sentences, ComeFromAMegabyteOfOneThing) {
  for (const auto* language : {"de", "hi"}) {
    const auto tokenizer = load_tokenizer(language);
    for (const auto* piece : {"a\n", "]\n", "1.A(", "1. ", "आई. ", "a\u200B", "?\"क", "\n \na"}) {
      EXPECT_FALSE(tokenizer.cut(repeated(piece, 1 << 20)).empty());
    }
  }
}

TEST(Sentences, WithNoEndAreSplitAtAFixedLength) {
  using ::testing::SizeIs;
  EXPECT_THAT(load_tokenizer().cut(repeated("a ", 2 * 4500)),
              ::testing::ElementsAre(SizeIs(2000), SizeIs(2000), SizeIs(500)));
}

}  // namespace
}  // namespace tagline::tests
