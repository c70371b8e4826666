// What annotation tools and data sets export, from the file to a trained model.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class AnnotationCases : public Program {
 protected:
  std::string as_columns(const std::string& name, const std::string& bytes) const {
    folder.write(name, bytes);
    return run("tagline convert " + name + " --to slash");
  }

  void write_copies(const std::string& name, const std::string& line, int count = 20) const {
    std::string bytes;
    while (count-- > 0) bytes += line + "\n";
    folder.write(name, bytes);
  }

  static std::string training(const std::string& arguments) {
    return "tagline train " + arguments + " --threads 1 -o m.tagline";
  }
  std::string labelled() const { return run("echo 'Ann left' | tagline run m.tagline --to slash"); }
};

TEST_F(AnnotationCases, SpanCountedInABrowserIsHeldToItsText) {
  EXPECT_THAT(
      as_columns(
          "a.jsonl",
          R"({"text":"😀😀 Ann met Bo","spans":[{"start":5,"end":8,"label":"PER","text":"Ann"}]})"),
      HasSubstr(" Ann/B-PER met/O Bo/O\n"));
}

TEST_F(AnnotationCases, OffsetsCanBeNamedWhereTheFileLeavesDoubt) {
  folder.write("a.jsonl", R"({"text":"😀😀😀😀 Ann met","label":[[9,12,"PER"]]})");
  EXPECT_THAT(refusal(training("ner --train a.jsonl")), HasSubstr("--offsets"));
  EXPECT_THAT(run("tagline convert a.jsonl --offsets utf16 --to slash"), HasSubstr("Ann/B-PER"));
  run(training("ner --train a.jsonl --offsets utf16"));
  EXPECT_EQ(json("tagline eval m.tagline a.jsonl --offsets utf16 --json")["ner"]["recall"], 1.0);
}

TEST_F(AnnotationCases, RejectedRecordsAreCountedAndNotLearnt) {
  write_copies("a.jsonl", R"({"text":"Ann left","spans":[[0,3,"PER"]],"answer":"accept"}
{"text":"Ann left","spans":[[0,3,"LOC"]],"answer":"reject"}
{"text":"Ann left","spans":[[0,3,"LOC"]],"answer":"reject"}
{"text":"Ann left","answer":"ignore"})");
  EXPECT_THAT(attempt(training("ner --train a.jsonl")).err,
              HasSubstr("60 records are left out as not gold (20 ignored, 40 rejected)"));
  EXPECT_EQ(labelled(), "Ann/B-PER left/O\n");
  EXPECT_EQ(json("tagline eval m.tagline a.jsonl --json")["ner"]["f1"], 1.0);
  EXPECT_EQ(json("tagline run m.tagline a.jsonl --to json").size(), 80U);
}

TEST_F(AnnotationCases, SpansUnderAnUnknownKeyAreRefusedAnywhere) {
  folder.write("odd.jsonl", R"({"text":"Bo left","marks":[[0,2,"PER"]]})");
  write_copies("good.jsonl", R"({"text":"Ann left","spans":[[0,3,"PER"]]})", 1500);
  write_copies("plain.jsonl", R"({"text":"It rains"})", 1500);
  EXPECT_THAT(refusal(training("ner --train odd.jsonl")), HasSubstr("odd.jsonl:1: 'marks'"));
  EXPECT_THAT(refusal("cat good.jsonl odd.jsonl >a.jsonl; " + training("ner --train a.jsonl")),
              HasSubstr("a.jsonl:1501: 'marks'"));
  EXPECT_THAT(refusal("cat plain.jsonl odd.jsonl >b.jsonl; tagline convert b.jsonl --to conll"),
              HasSubstr("b.jsonl:1501: "));
}

TEST_F(AnnotationCases, LabelStudiosExportTrains) {
  const std::string task =
      R"({"id":1,"data":{"text":"Ann left"},"annotations":[{"result":[{"type":"labels",)"
      R"("value":{"start":0,"end":3,"text":"Ann","labels":["PER"]}}]}]})";
  EXPECT_EQ(as_columns("a.json", "[" + task + "]"), "Ann/B-PER left/O\n");
  write_copies("b.json", "[" + task + "]");
  run(training("ner --train b.json"));
  EXPECT_EQ(labelled(), "Ann/B-PER left/O\n");
  EXPECT_EQ(json("tagline eval m.tagline a.json --json")["ner"]["f1"], 1.0);
  EXPECT_EQ(json("tagline eval m.tagline a.json --raw --json")["ner"]["f1"], 1.0);
}

TEST_F(AnnotationCases, TasksForLabelStudioHoldPredictionsThatAreNotGold) {
  folder.write("a.jsonl", R"({"id":7,"n":NaN,"text":"😀 Ann left","spans":[[2,5,"PER"]]})");
  EXPECT_EQ(json("tagline convert a.jsonl --to label-studio | tee t.json"), R"([{
    "data": {"text": "😀 Ann left", "id": 7, "n": null},
    "predictions": [{"model_version": "tagline", "result": [
      {"id": "r1_1", "from_name": "label", "to_name": "text", "type": "labels",
       "value": {"start": 2, "end": 5, "text": "Ann", "labels": ["PER"]}}]}]}])"_json);
  EXPECT_THAT(refusal(training("ner --train t.json")), HasSubstr("no record is gold"));
  run("sed s/predictions/annotations/ t.json >checked.json");
  EXPECT_EQ(run("tagline convert checked.json --to slash"), "😀/O Ann/B-PER left/O\n");
}

TEST_F(AnnotationCases, HuggingFaceRecordsTrainAsTheyAre) {
  for (const std::string key : {"ner_tags", "tags", "labels"}) {
    write_copies("a.jsonl", R"({"tokens":["Ann","left"],")" + key + R"(":["B-PER","O"]})");
    run(training("ner --train a.jsonl"));
    EXPECT_EQ(labelled(), "Ann/B-PER left/O\n");
    EXPECT_EQ(json("tagline eval m.tagline a.jsonl --json")["ner"]["f1"], 1.0);
  }
  for (const std::string key : {"pos_tags", "upos"}) {
    write_copies("a.jsonl",
                 R"({"tokens":["Ann","left"],"ner_tags":[1,0],")" + key + R"(":["PROPN","VERB"]})");
    run(training("pos --train a.jsonl"));
    EXPECT_EQ(labelled(), "Ann/PROPN left/VERB\n");
  }
  write_copies("a.jsonl",
               R"({"tokens":["Ann","left"],"pos_tags":["N","V"],"chunk_tags":["B-NP","B-VP"]})");
  run(training("chunk --train a.jsonl"));
  EXPECT_THAT(run("tagline run m.tagline a.jsonl --to slash --layers word,chunk"),
              StartsWith("Ann/B-NP left/B-VP\n"));
}

TEST_F(AnnotationCases, NumberedTagsNeedTheirNames) {
  write_copies("a.jsonl", R"({"tokens":["Ann","left"],"ner_tags":[1,0]})");
  EXPECT_THAT(refusal(training("ner --train a.jsonl")),
              ::testing::AllOf(HasSubstr("a.jsonl:1: "), HasSubstr("label_names")));
  for (const std::string names :
       {"label_names=[O,B-PER]", "label_names={ner_tags: [O,B-PER]}", "relabel={0: O, 1: B-PER}"}) {
    run(training("ner --train a.jsonl --set 'data.main." + names + "'"));
    EXPECT_EQ(labelled(), "Ann/B-PER left/O\n") << names;
    EXPECT_EQ(json("tagline eval m.tagline a.jsonl --json")["ner"]["f1"], 1.0);
  }
}

TEST_F(AnnotationCases, NumberedTagsTakeTheirNamesFromTheDataSetsInfo) {
  const std::string record = R"({"tokens":["Ann","left"],"ner_tags":[1,0]})";
  const std::string label = R"({"names":["O","B-PER"],"_type":"ClassLabel"})";
  const std::string sequence =
      R"({"features":{"ner_tags":{"feature":)" + label + R"(,"_type":"Sequence"}}})";
  for (const auto& [name, info] : std::vector<std::pair<std::string, std::string>>{
           {"dataset_infos.json", R"({"default":)" + sequence + "}"},
           {"dataset_info.json", sequence},
           {"dataset_info.json", R"({"features":{"ner_tags":[)" + label + "]}}"}}) {
    run("rm -f dataset_info*");
    folder.write(name, info);
    EXPECT_EQ(as_columns("a.jsonl", record), "Ann/B-PER left/O\n") << info;
  }
  EXPECT_THAT(refusal(training("ner --train a.jsonl --set 'data.main.label_names=[B-PER,O]'")),
              HasSubstr("differ"));
}

TEST_F(AnnotationCases, NumbersThatAreNotFinitePassThrough) {
  folder.write("a.jsonl", R"({"a": NaN, "b": [Infinity, -Infinity], "text": "NaN"})");
  EXPECT_THAT(run("tagline convert a.jsonl"),
              StartsWith(R"({"a": NaN,"b": [Infinity, -Infinity],"text":"NaN",)"));
}

TEST_F(AnnotationCases, JsonIsOneArrayForAnyNumberOfDocumentsAndFiles) {
  train_pipeline();
  write_copies("a.txt", "Ann saw New York.", 9000);
  folder.write("none.txt", "");
  const std::string command = "tagline run m.tagline --from lines ";
  EXPECT_EQ(json(command + "none.txt --to json"), nlohmann::json::array());
  run(command + "none.txt a.txt none.txt a.txt --threads 2 -o out.json");
  run(command + "a.txt a.txt --threads 1 -o out.jsonl");
  EXPECT_EQ(json("cat out.json").size(), 18'000U);
  EXPECT_EQ(json(command + "a.txt a.txt --to label-studio").size(), 18'000U);
  run("tagline convert out.json -o a.jsonl && tagline convert out.jsonl | cmp - a.jsonl");
}

}  // namespace
}  // namespace tagline::tests
