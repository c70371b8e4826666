#include "core/io/limits.hpp"
#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

TEST(Formats, AreKnownByNameAndEnding) {
  for (const std::string& name : core::writable_formats()) {
    EXPECT_EQ(core::name_of(core::parse_format(name).value()), name);
  }
  EXPECT_EQ(core::format_of_path("a.CoNLLU.gz"), Format::conllu);
  EXPECT_EQ(core::format_of_path("a.txt"), std::nullopt);
}

TEST(Readers, GiveNothingForAnEmptyFile) {
  for (const std::string& name : core::readable_formats()) {
    if (name == "brat") continue;  // where a file is a document
    EXPECT_THAT(Read("", {*core::parse_format(name)}).batches, IsEmpty()) << name;
  }
}

TEST(TextReader, EndsADocumentAtABlankLine) {
  Read read("\na\r\nb c\r\n \t\r\n\r\n d\n", {Format::text});
  EXPECT_THAT(read.texts(), ElementsAre("a\nb c", " d"));
  EXPECT_EQ(read.tokenized().batches[0].line_of(2), 3);
}

TEST(TextReader, CutsEndlessTextAtABoundaryAndLosesNothing) {
  for (const std::string piece : {"One more sentence. ", "a line\n", "word ", "語"}) {
    const std::string text = repeated(piece, 2'500'000 / piece.size()) + "end";
    const Names texts = Read(text, {Format::text}).texts();
    ASSERT_EQ(texts.size(), 3);
    EXPECT_LE(texts[1].size(), core::limits::raw_document_bytes);
    EXPECT_TRUE(texts[0].ends_with(piece) && texts[1].ends_with(piece)) << piece;
    EXPECT_TRUE(core::join(texts, "") == text) << piece;
  }
}

TEST(LinesFormat, KeepsEmptyLines) {
  EXPECT_EQ(Read("a  b\n\nc\n", {Format::lines}).written(Format::lines), "a b\n\nc\n");
}

TEST(SlashReader, LetsWordsHoldTheSeparator) {
  EXPECT_THAT(Read("1/2/CD //SYM a_b/N_NN\n", {Format::slash}).written(Format::conll),
              "1/2\tCD\n/\tSYM\na_b\tN_NN\n\n");
  EXPECT_THAT(Read("and/or_CC\na_b_NN __SYM\n", {Format::slash}).written(Format::conll),
              "and/or\tCC\n\na_b\tNN\n_\tSYM\n\n");
}

TEST(SlashReader, ReadsWordsAloneWithOrWithoutTags) {
  const ReadOptions words{Format::slash, {"word"}};
  EXPECT_THAT(Read("a/DT dog/NN\n", words).sentences(), ElementsAre("a dog"));
  EXPECT_THAT(Read("cats and/or dogs\n", words).sentences(), ElementsAre("cats and/or dogs"));
}

TEST(SlashReader, NamesATokenWithoutATag) {
  EXPECT_THAT(refusal("a/DT\nb/NN c\n", {Format::slash}),
              HasSubstr(":2: expected word/pos but found 'c'"));
}

TEST(CrfsuiteFormat, ReadsAndWritesEscapesAndValues) {
  const std::string bytes = "B\tw=10\\:30\tlen:0.5\ta\\\\:-2\tw=a b\n\\:\n\n";
  Read read(bytes, {Format::crfsuite, {"label", "attributes"}});
  const core::LayerData& attributes = read.batches[0].columns[2].data;
  EXPECT_EQ(attributes.dictionary[0], "w=10:30");
  EXPECT_EQ(attributes.dictionary[2], "a\\");
  EXPECT_THAT(attributes.values, ElementsAre(1, 0.5, -2, 1));
  EXPECT_THAT(attributes.row_starts, ElementsAre(0, 4, 4));
  EXPECT_EQ(read.written(Format::crfsuite), bytes);
}

TEST(CrfsuiteFormat, ReadsSpacesWhereThereAreNoTabs) {
  EXPECT_EQ(
      Read("B a b:2\n", {Format::crfsuite, {"label", "attributes"}}).written(Format::crfsuite),
      "B\ta\tb:2\n\n");
}

TEST(CrfsuiteFormat, ReadsAValueAsAtofDoes) {
  Read read("O\tw=http://x\tt=12:30pm\tre:information\n",
            {Format::crfsuite, {"label", "attributes"}});
  EXPECT_EQ(read.written(Format::crfsuite), "O\tw=http:0\tt=12:30\tre:0\n\n");
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("in.txt:1: 'w=http://x'")));
}

TEST(CrfsuiteFormat, RefusesAValueThatIsNotFinite) {
  for (const std::string cell : {"a:nan", "a:1e99", "a:1e999"}) {
    EXPECT_THAT(refusal("O\t" + cell, {Format::crfsuite}), HasSubstr(":1: expected a finite"));
  }
  EXPECT_THAT(refusal("@weight:-1\nO\ta", {Format::crfsuite}), HasSubstr(":1: expected a weight"));
}

}  // namespace
}  // namespace tagline::tests
