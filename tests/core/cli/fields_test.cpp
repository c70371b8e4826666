#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using Fields = Program;

TEST_F(Fields, GiveAPlainLabelForEachTokenAndTheSameAsSpans) {
  EXPECT_EQ(run("tagline train fields -q -o m 2>&1"), "");
  EXPECT_EQ(
      run("echo '7 Old Mill Rd, Santa Fe, NM' | tagline run m --to conll"),
      "7\tNumber\tB-Number\nOld\tStreet\tB-Street\nMill\tStreet\tI-Street\n"
      "Rd,\tStreet\tI-Street\nSanta\tCity\tB-City\nFe,\tCity\tI-City\nNM\tState\tB-State\n\n");
  const auto scores = json("tagline eval m --json");
  EXPECT_EQ(scores["label"]["sequence_accuracy"], scores["fields"]["sequence_accuracy"]);
  EXPECT_GT(scores["fields"]["f1"], 0.9);
}

TEST_F(Fields, KeepNeighboursApartWhereTheirTagsDo) {
  folder.write("names.txt", "Ann B-Author\nLee I-Author\nBo B-Author\nRay I-Author\n1999 B-Year\n");
  run("tagline train fields --train names.txt -o m");
  EXPECT_EQ(run("echo 'Ann Lee Bo Ray 1999' | tagline run m --to inline --layers word,fields"),
            "[Author Ann Lee] [Author Bo Ray] [Year 1999]\n");
}

TEST_F(Fields, AreRefusedWithTheirColumnsSwapped) {
  EXPECT_THAT(refusal("tagline check fields --columns label,word --train "
                      "$SOURCE/corpora/starter/addresses-train.txt"),
              HasSubstr("swapped"));
}

TEST_F(Fields, SequenceAccuracyCountsSentencesWithNoError) {
  folder.write("plain.txt", "a X X\nb Y Y\n\nc X X\nd Y X\n\ne ? X\n\nf Y Y\ng ? Y\n");
  const auto plain = json("tagline score plain.txt --json");
  EXPECT_EQ(plain["sequences"], 3);
  EXPECT_NEAR(plain["sequence_accuracy"], 2.0 / 3, 1e-6);
  // The first is right once repaired, the second has no spans, and the others are wrong.
  folder.write("spans.txt", "a B-X I-X\n\nb O O\n\nc B-X B-Y\n\nd O B-X\n");
  EXPECT_EQ(json("tagline score spans.txt --json")["sequence_accuracy"], 0.5);
}

TEST_F(Fields, AnExperimentShowsSequenceAccuracyWhenAsked) {
  folder.write("e.yaml",
               "{tagline: 1, pipeline: fields, layers: label, metrics: sequence_accuracy}");
  const std::string mean = run(
      "tagline experiment e.yaml -o out >/dev/null && tail -n 1 out/results.csv | cut -d , -f 5");
  EXPECT_NEAR(
      std::stod(mean),
      json("tagline train fields -o m && tagline eval m --json")["label"]["sequence_accuracy"],
      1e-5);
}

}  // namespace
}  // namespace tagline::tests
