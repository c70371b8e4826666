#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>
#include <vector>

#include "tokenize.hpp"

namespace tagline::tests {
namespace {

using Tokenized = std::vector<std::vector<std::string>>;

struct Paragraph {
  std::string text;
  Tokenized sentences;
};

std::vector<Paragraph> paragraphs_of(const std::string& conllu) {
  std::vector<Paragraph> paragraphs;
  std::istringstream lines(conllu);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view text_mark = "# text = ";
    const auto tab = line.find('\t');
    if (line.starts_with("# newpar") || line.starts_with("# newdoc")) {
      paragraphs.emplace_back();
    } else if (line.starts_with(text_mark)) {
      paragraphs.back().text += line.substr(text_mark.size()) + " ";
      paragraphs.back().sentences.emplace_back();
    } else if (!line.empty() && line.find_first_not_of("0123456789") == tab) {
      paragraphs.back().sentences.back().push_back(
          line.substr(tab + 1, line.find('\t', tab + 1) - tab - 1));
    }
  }
  return paragraphs;
}

using Extents = std::set<std::pair<std::size_t, std::size_t>>;

struct Located {
  Extents words;
  Extents sentences;
};

Located locate(const Tokenized& sentences, const std::string& text) {
  Located located;
  std::size_t end = 0;
  for (const auto& sentence : sentences) {
    const auto first = text.find(sentence.front(), end);
    for (const auto& word : sentence) {
      const auto begin = text.find(word, end);
      end = begin + word.size();
      located.words.emplace(begin, end);
    }
    located.sentences.emplace(first, end);
  }
  return located;
}

struct Agreement {
  double matches = 0;
  double total = 0;

  void add(const Extents& gold, const Extents& found) {
    matches += std::ranges::count_if(found, [&](const auto& each) { return gold.contains(each); });
    total += gold.size() + found.size();
  }
  double f1() const { return 2 * matches / total; }
};

TEST(TokenizerOnEwt, FindsTheWordsAndSentencesOfDev) {
  SKIP_WITHOUT_CORPORA();
  const auto tokenizer = load_tokenizer();
  Agreement words;
  Agreement sentences;
  for (const auto& paragraph : paragraphs_of(contents(corpus_path("en-ewt/dev.conllu")))) {
    const Located gold = locate(paragraph.sentences, paragraph.text);
    const Located found = locate(tokenizer.cut(paragraph.text), paragraph.text);
    words.add(gold.words, found.words);
    sentences.add(gold.sentences, found.sentences);
  }
  std::cout << "word F1 " << words.f1() << ", sentence F1 " << sentences.f1() << '\n';
  EXPECT_GE(words.f1(), 0.99);
  EXPECT_GE(sentences.f1(), 0.85);
}

}  // namespace
}  // namespace tagline::tests
