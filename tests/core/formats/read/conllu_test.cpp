#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

const std::string treebank =
    "# newdoc id = a\n"
    "# text = del mar, don't\n"
    "0.1\tes\tser\tAUX\t_\t_\t_\t_\t0:root\t_\n"
    "1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tde\tde\tADP\tsp\t_\t3\tcase\t_\t_\n"
    "2\tel\tel\tDET\tda\tDefinite=Def\t3\tdet\t_\t_\n"
    "3\tmar\tmar\tNOUN\tnc\t_\t0\troot\t_\tSpaceAfter=No\n"
    "4\t,\t,\tPUNCT\tfc\t_\t3\tpunct\t_\t_\n"
    "5-6\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "5\tdo\tdo\tAUX\tvb\t_\t3\tdep\t_\t_\n"
    "6\tn't\tnot\tPART\trb\t_\t3\tdep\t_\t_\n"
    "\n"
    "# sent_id = 2\n"
    "# newdoc id = b\n"
    "1\t#\t#\tSYM\t_\t_\t0\troot\t_\t_\n"
    "\n";

TEST(Conllu, TagsOnlyWords) {
  EXPECT_THAT(Read(treebank, {Format::conllu, {"pos"}}).sentences(),
              ElementsAre("de/ADP el/DET mar/NOUN ,/PUNCT do/AUX n't/PART", "#/SYM"));
}

TEST(Conllu, RebuildsTheText) {
  const Read read(treebank, {Format::conllu});
  EXPECT_THAT(read.texts(), ElementsAre("del mar, don't", "#"));
  EXPECT_EQ(read.batches[0].word(0, 1), "el");
  EXPECT_EQ(read.batches[0].token_bytes(5).begin, 11);
}

TEST(Conllu, PassesThroughWhole) {
  const ReadOptions options{Format::conllu, core::own_columns("", {Format::conllu})};
  EXPECT_EQ(Read(treebank, options).written(Format::conllu), treebank);
}

TEST(Conllu, PutsLayersInTheirFieldsOrInMisc) {
  Read read("1\ta\tb|c\tX\tY\t_\t0\troot\t_\tner=O|Z=1\n",
            {Format::conllu, {"xpos", "lemma", "pos"}});
  auto& columns = read.batches[0].columns;
  columns[1].name = "deprel";
  columns[2].name = "ner";
  columns[3].name = "chunk";
  const std::string written = read.written(Format::conllu);
  EXPECT_EQ(written, "1\ta\tb|c\tX\tY\t_\t0\tY\t_\tner=b\\pc|Z=1|chunk=X\n\n");
  EXPECT_THAT(Read(written, {Format::conllu, {"ner"}}).sentences(), ElementsAre("a/b|c"));
}

TEST(Conllu, IsMadeFromOtherInputWithItsSpaces) {
  EXPECT_EQ(Read("-DOCSTART-\n# text = Hi!\nHi UH\n! .\n", {Format::conll, {"word", "xpos"}})
                .written(Format::conllu),
            "# newdoc\n# sent_id = 1-1\n# text = Hi!\n"
            "1\tHi\t_\t_\tUH\t_\t_\t_\t_\tSpaceAfter=No\n2\t!\t_\t_\t.\t_\t_\t_\t_\t_\n\n");
}

TEST(Conllu, NamesWhatIsWrong) {
  const std::string row = "\ta\t_\t_\t_\t_\t_\t_\t_\t_\n";
  EXPECT_THAT(refusal("1\ta\tX\n", {Format::conllu}), HasSubstr(":1: expected the 10 columns"));
  EXPECT_THAT(refusal("x" + row, {Format::conllu}), HasSubstr(":1: expected an ID"));
  EXPECT_THAT(refusal("1" + row + "1" + row, {Format::conllu}), HasSubstr(":2: a sentence begins"));
  EXPECT_THAT(refusal("1" + row, {Format::conllu, {"ner"}}), HasSubstr("no 'ner='"));
}

}  // namespace
}  // namespace tagline::tests
