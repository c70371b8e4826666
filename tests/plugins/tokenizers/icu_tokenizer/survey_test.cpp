#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <sstream>
#include <string>

#include "tests/support/files.hpp"
#include "tokenization_survey.hpp"

namespace tagline::tokenizer {
namespace {

using Corpus = std::vector<std::vector<std::string>>;
using tests::corpus_path;

constexpr Tokenization prose{TokenUnit::words, SequenceUnit::sentences};
constexpr Tokenization fields{TokenUnit::whitespace, SequenceUnit::texts};

Tokenization inferred(const Corpus& corpus) {
  TokenizationSurvey survey;
  for (const auto& tokens : corpus) {
    survey.add(std::vector<std::string_view>(tokens.begin(), tokens.end()));
  }
  return infer_tokenization(survey.counts());
}

Tokenization inferred_from(std::initializer_list<const char*> sequences) {
  Corpus corpus;
  for (const auto* sequence : sequences) {
    std::istringstream words(sequence);
    corpus.emplace_back(std::istream_iterator<std::string>(words),
                        std::istream_iterator<std::string>());
  }
  return inferred(corpus);
}

TEST(TokenizationSurvey, TakesWordsAndSentencesWithoutEvidence) {
  EXPECT_EQ(inferred({}), prose);
  EXPECT_EQ(inferred({{}, {""}}), prose);
  EXPECT_EQ(inferred_from({"we met Ann", "she left for Rome"}), prose);
}

TEST(TokenizationSurvey, TellsCharactersFromWords) {
  constexpr Tokenization characters{TokenUnit::characters, SequenceUnit::sentences};
  EXPECT_EQ(inferred_from({"我 们 喜 欢 北 京 。", "他 2008 年 在 IBM 工 作 。"}), characters);
  EXPECT_EQ(inferred_from({"私 は 東 京 に 住 ん で い ま す 。", "コ ー ヒ ー だ 。"}),
            characters);
  EXPECT_EQ(inferred_from({"我们 喜欢 北京 。", "他 在 家 ， 我 也 在 家 看 书 。"}), prose);
  EXPECT_EQ(inferred_from({"北 京 市 海 淀 区", "上 海 市 南 京 路"}),
            (Tokenization{TokenUnit::characters, SequenceUnit::texts}));
}

TEST(TokenizationSurvey, KnowsNamesAndCitations) {
  EXPECT_EQ(inferred_from({"Ann B. Holt", "Lee, Jo", "Dr. Ian van Dam Jr.", "MARY ROE"}), fields);
  EXPECT_EQ(inferred_from({"Holt, A. (1999). Ports of the north. Sea Studies, 3, 1-10.",
                           "J. Lee and M. Roe. On tides. In Proc. of Waves, pages 4-9, 2001.",
                           "Dam, I. A short history of rope. Leiden: Knot Press, 1987."}),
            fields);
}

TEST(TokenizationSurvey, KnowsProseThatWasSplitAtSpaces) {
  EXPECT_EQ(
      inferred_from({"We met Ann, who had just come home.", "She was tired.", "Was it late?"}),
      (Tokenization{TokenUnit::whitespace, SequenceUnit::sentences}));
}

Corpus read_column(const std::string& name, int column) {
  Corpus corpus(1);
  std::istringstream lines(tests::contents(corpus_path(name)));
  for (std::string line; std::getline(lines, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) {
      if (!corpus.back().empty()) corpus.emplace_back();
    } else if (column == 0 || !line.starts_with('#')) {
      const auto begin = column == 0 ? 0 : line.find('\t') + 1;
      const auto end = line.find_first_of(column == 0 ? " \t" : "\t", begin);
      corpus.back().push_back(line.substr(begin, end - begin));
    }
  }
  if (corpus.back().empty()) corpus.pop_back();
  return corpus;
}

void expect_choice(const std::string& name, int column, Tokenization expected) {
  const Corpus corpus = read_column(name, column);
  EXPECT_EQ(inferred(corpus), expected) << name;
  std::mt19937 random(1);
  for (const int size : {5, 10, 20, 50}) {
    int wrong = 0;
    for (int trial = 0; trial < 200; ++trial) {
      Corpus sample;
      for (int i = 0; i < size; ++i) sample.push_back(corpus[random() % corpus.size()]);
      wrong += inferred(sample) == expected ? 0 : 1;
    }
    EXPECT_LE(wrong, size == 5 ? 2 : 0) << name << ", samples of " << size;
  }
}

TEST(TokenizationSurvey, FindsWordsAndSentencesInRealCorporaAndTheirSamples) {
  SKIP_WITHOUT_CORPORA();
  for (const auto* name : {"en-ewt/train.conllu", "hi-hdtb/train.conllu", "hu-szeged/train.conllu",
                           "ru-taiga/train.conllu", "tr-imst/train.conllu", "vi-vtb/train.conllu",
                           "de-pud/test.conllu", "fr-pud/test.conllu", "uner-en-ewt/train.iob2"}) {
    expect_choice(name, 1, prose);
  }
  for (const auto* name : {"conll2000/train.txt", "conll2002-es/train.txt", "wnut17/train.conll",
                           "hi-ilner/train.txt", "hi-shallow/train-conversational.txt",
                           "hi-shallow/train-judiciary.txt", "hi-shallow/dev.txt"}) {
    expect_choice(name, 0, prose);
  }
}

TEST(TokenizationSurvey, FindsFieldsInRealAddressesAndTheirSamples) {
  SKIP_WITHOUT_CORPORA();
  for (const auto* name : {"usaddress/train.tsv", "usaddress/us50.tsv"}) {
    expect_choice(name, 0, fields);
  }
}

}  // namespace
}  // namespace tagline::tokenizer
