#include "core/io/limits.hpp"
#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

Names conll_sentences(std::string_view bytes, const Names& columns = {"word", "ner"}) {
  return Read(bytes, {Format::conll, columns}).sentences();
}

TEST(ConllReader, KeepsHashTokens) {
  EXPECT_THAT(conll_sentences("#oslo B-LOC\n# O\n"), ElementsAre("#oslo/B-LOC #/O"));
  EXPECT_THAT(conll_sentences("#\tO\n\n#a\tO\n"), ElementsAre("#/O", "#a/O"));
  EXPECT_THAT(conll_sentences("# # B-NP\n5 CD I-NP\n", {"word"}), ElementsAre("# 5"));
  EXPECT_THAT(conll_sentences("#a\nb\n#\n", {"word"}), ElementsAre("#a b #"));
}

TEST(ConllReader, KeepsCommentsForOutput) {
  Read read("# sent_id = 1\n1\tOslo\tB-LOC\n\n# the end\n", {Format::conll, {"_", "word", "ner"}});
  EXPECT_THAT(read.sentences(), ElementsAre("Oslo/B-LOC"));
  EXPECT_EQ(read.written(Format::conll), "# sent_id = 1\nOslo\tB-LOC\n\n# the end\n");
}

TEST(ConllReader, TellsCommentsFromRowsOfAnyShape) {
  for (const std::string comment : {"# id=7", "# made by hand", "# made by hand\n", "# newpar",
                                    "#begin document (a); part 0", "# id 7\tdomain=en"}) {
    EXPECT_THAT(conll_sentences(comment + "\na O\nb O\n"), ElementsAre("a/O b/O")) << comment;
    EXPECT_THAT(conll_sentences(comment + "\na\tO\nb\tO\n"), ElementsAre("a/O b/O")) << comment;
  }
}

TEST(ConllReader, KeepsSpacesInWordsBetweenTabs) {
  EXPECT_THAT(conll_sentences("New Delhi\tB-LOC\n"), ElementsAre("New Delhi/B-LOC"));
}

TEST(ConllReader, ReadsDocstartAsABoundary) {
  EXPECT_THAT(
      Read("-DOCSTART- -X- -X- O\n\na O\n\nb O\n-DOCSTART- -DOCSTART- O\nc O\n", word_ner).texts(),
      ElementsAre("a b", "c"));
}

TEST(ConllReader, CutsOnlyUnmarkedInputEvery32Sentences) {
  const std::string sentences = repeated("a O\n\n", 33);
  EXPECT_THAT(Read(sentences, word_ner).texts(), ElementsAre(repeated("a ", 31) + "a", "a"));
  EXPECT_EQ(Read("# newdoc id = 1\n" + sentences, word_ner).texts().size(), 1);
  const std::string huge = repeated(repeated("a O\n", 1000) + "\n", 101);
  EXPECT_EQ(Read("-DOCSTART-\n" + huge, word_ner).texts().size(), 2);
}

TEST(ConllReader, ReadsUntidyFilesAsTheCleanOne) {
  for (const char* bytes :
       {"a O\nb B-X\n\nc O", "a O\r\nb B-X\r\n\r\nc O\r\n", "a O\rb B-X\r\rc O\r",
        "a O\r\r\nb B-X\r\r\n\r\r\nc O\r\r\n", "\uFEFFa O\nb B-X\n\nc O\n",
        "a O  \nb B-X\t\n \nc O \n", "\n\na O\nb B-X\n\n\n\nc O\n\n\n", "a\tO\nb\tB-X\n\t\nc\tO\n",
        "a\t\tO\nb \t B-X\n\n  c   O\n", "a O x\nb B-X y\n\nc O z\n",
        "word\tner\na\tO\nb\tB-X\n\nc\tO\n", "Token Label\n\na O\nb B-X\n\nc O\n"}) {
    EXPECT_THAT(conll_sentences(bytes), ElementsAre("a/O b/B-X", "c/O")) << bytes;
  }
}

TEST(ConllReader, NamesATitle) {
  for (const char* bytes : {"Corpus\na O\n", "My own corpus\na O\nb O\n", "My corpus\n\na\tO\n",
                            "My corpus\t\nMay 2020\na\tO\n"}) {
    EXPECT_THAT(refusal(bytes, word_ner), HasSubstr("in.txt:1: ")) << bytes;
  }
}

TEST(ConllReader, NamesATitleThatHasTheShapeOfARow) {
  for (const std::string title :
       {"My corpus", "My Corpus\n", "News 2020", "My\tcorpus", "मेरा कोश"}) {
    for (const char* rows : {"\nAnn B-person\nsaw O\n", "\nAnn\tNNP\n\n.\t.\n"}) {
      EXPECT_THAT(refusal(title + rows, word_ner), HasSubstr("in.txt:1: ")) << title;
    }
  }
  EXPECT_THAT(conll_sentences("Ann person\nsaw O\nit O\n"), ElementsAre("Ann/person saw/O it/O"));
  EXPECT_THAT(conll_sentences("a det\nB N\n\nc V\nd adv\n"), ElementsAre("a/det B/N", "c/V d/adv"));
}

TEST(ConllReader, RefusesExportsThatWouldMisreadEveryRow) {
  EXPECT_THAT(refusal("\"a\"\t\"O\"\n", word_ner), HasSubstr(":1: every cell is in quotes"));
  EXPECT_THAT(refusal("ner\tword\nO\ta\n", word_ner), HasSubstr(":1: the header"));
}

TEST(ConllReader, WarnsOfSpacesAmongTabs) {
  Read read("a\tO\nb O\n", word_ner);
  EXPECT_THAT(read.sentences(), ElementsAre("a/O b/O"));
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("in.txt:2: ")));
}

TEST(ConllReader, RefusesOrCountsShortRows) {
  const std::string bytes = "a O\nb\n\nc\n\nd O\n";
  EXPECT_THAT(refusal(bytes, word_ner),
              HasSubstr("in.txt:2: expected 2 columns (word, ner) but found 1; fix"));
  EXPECT_THAT(refusal("a\tO\n\tO\n", word_ner), HasSubstr(":2: the column 'word' is empty"));
  Read read(bytes, {.format = Format::conll, .columns = {"word", "ner"}, .skip_malformed = true});
  EXPECT_THAT(read.sentences(), ElementsAre("a/O", "d/O"));
  EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("in.txt:2:"), HasSubstr("skipped 2"))));
}

TEST(ConllReader, KeepsAHeadingAboveNumberedRowsAsAComment) {
  const ReadOptions options{Format::conll, {"_", "word", "ner"}};
  EXPECT_EQ(Read("X-1\t0\n0\ta\tO\n", options).written(Format::conll), "# X-1\t0\na\tO\n\n");
  EXPECT_THAT(refusal("1\ta\n2\tb\tO\n", options), HasSubstr(":1: expected 3"));
}

TEST(ConllReader, LeavesLabelsAsWrittenAndKnowsTheirLines) {
  Read read("a BEGIN-ORG\n\n\nb PER\nc -NEL\n", word_ner);
  EXPECT_THAT(read.sentences(), ElementsAre("a/BEGIN-ORG", "b/PER c/-NEL"));
  EXPECT_EQ(read.batches[0].line_of(2), 5);
}

TEST(ConllReader, CountsColumnsFromTheEnd) {
  EXPECT_THAT(Read("a DT O B-X\n# # O O\n", {Format::conll, {"gold", "guess"}, true}).sentences(),
              ElementsAre("O/B-X/a O/O/#"));
}

TEST(ConllReader, RefusesColumnsWithoutOneWord) {
  EXPECT_THAT(refusal("", {Format::conll, {"pos"}}), HasSubstr("named 'word'"));
  EXPECT_THAT(refusal("", {Format::conll, {"word", "word"}}), HasSubstr("two columns"));
}

TEST(ConllReader, TakesAVeryLongSentenceButNotAnEndlessOne) {
  EXPECT_EQ(Read(repeated("a O\n", 250'000), word_ner).batches.at(0).sentences.sequence_starts,
            (std::vector<std::uint32_t>{0, 250'000}));
  EXPECT_THAT(refusal(repeated("a O\n", core::limits::sentence_tokens + 1), word_ner),
              HasSubstr("in.txt:1: the sentence is longer"));
}

}  // namespace
}  // namespace tagline::tests
