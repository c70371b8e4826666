#include "reading.hpp"

namespace tagline::tests {
namespace {

struct CountedCorpus {
  std::string folder;
  Names columns;  // none for CoNLL-U
  std::vector<std::pair<Names, std::size_t>> sentences;
  std::size_t warnings = 0;
};

TEST(Corpora, LoadWithTheirPublishedCounts) {
  SKIP_WITHOUT_CORPORA();
  const std::vector<CountedCorpus> corpora{
      {"conll2000", {"word", "pos", "chunk"}, {{{"train.txt"}, 8936}, {{"test.txt"}, 2012}}},
      {"conll2002-es",
       {"word", "pos", "ner"},
       {{{"train.txt"}, 8323}, {{"dev.txt"}, 1915}, {{"test.txt"}, 1517}}},
      {"en-ewt", {}, {{{"train.conllu"}, 12544}, {{"dev.conllu"}, 2001}, {{"test.conllu"}, 2077}}},
      {"uner-en-ewt",
       {"_", "word", "ner"},
       {{{"train.iob2"}, 12543}, {{"dev.iob2"}, 2001}, {{"test.iob2"}, 2077}}},
      {"wnut17",
       {"word", "ner"},
       {{{"train.conll"}, 3394}, {{"dev.conll"}, 1009}, {{"test.conll"}, 1287}}},
      {"hi-ilner",
       {"word", "ner"},
       {{{"train.txt"}, 11076}, {{"dev.txt"}, 1389}, {{"test.txt"}, 1388}},
       1},
      {"hi-hdtb", {}, {{{"train.conllu"}, 1659}, {{"test.conllu"}, 1684}}},
      {"hi-shallow",
       {"word", "pos", "_", "_", "_", "_", "_", "_", "chunk"},
       {{{"train-agriculture.txt", "train-conversational.txt", "train-entertainment.txt",
          "train-judiciary.txt", "train-tourism.txt"},
         10454},
        {{"dev.txt"}, 1866},
        {{"test.txt"}, 1910}}},
      {"reldesc-nyt", {"_", "word", "pos", "chunk", "relation"}, {{{"all.txt"}, 536}}}};
  for (const CountedCorpus& corpus : corpora) {
    const ReadOptions options{.format = corpus.columns.empty() ? Format::conllu : Format::conll,
                              .columns = corpus.columns,
                              .skip_malformed = true};
    Names warnings;
    for (const auto& [files, expected] : corpus.sentences) {
      std::size_t count = 0;
      for (const std::string& file : files) {
        const auto reader =
            core::open_reader(corpus_path(corpus.folder + "/" + file), options, into(warnings));
        while (const auto batch = reader->next()) count += core::sentences_of_batch(*batch).size();
      }
      EXPECT_EQ(count, expected) << corpus.folder << "/" << files[0];
    }
    EXPECT_EQ(warnings.size(), corpus.warnings) << core::join(warnings, "\n");
  }
}

TEST(Corpora, TreebanksPassThroughByteForByte) {
  SKIP_WITHOUT_CORPORA();
  for (const char* file : {"en-ewt/train.conllu", "hi-hdtb/test.conllu"}) {
    const std::string bytes = contents(corpus_path(file));
    EXPECT_TRUE(Read(bytes, {Format::conllu, {"pos", "lemma"}}).written(Format::conllu) == bytes)
        << file;
  }
}

}  // namespace
}  // namespace tagline::tests
