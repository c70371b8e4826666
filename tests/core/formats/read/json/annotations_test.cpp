#include <fmt/format.h>

#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

const ReadOptions json_ner{Format::json, {"ner"}};
const std::string ann = R"({"start":0,"end":3,"text":"Ann","labels":["PER"]})";
const std::string left = R"({"start":4,"end":8,"text":"left","labels":["X"]})";

std::string annotation(const std::string& value, std::string_view more = "") {
  return fmt::format(R"({{{}"result":[{{"type":"choices","value":{{"choices":["news"]}}}},)"
                     R"({{"type":"labels","to_name":"text","value":{}}},{{"type":"relation"}}]}})",
                     more, value);
}

std::string task(const std::string& annotations, std::string_view key = "annotations",
                 std::string_view data = R"("text":"Ann left")") {
  return fmt::format(R"({{"id":1,"data":{{{}}},"{}":[{}]}})", data, key, annotations);
}

std::string array_of(const Names& records) { return "[" + core::join(records, ",\n") + "]"; }

TEST(LabelStudio, ReadsTheAnnotationThatStands) {
  for (const std::string& record :
       {task(annotation(ann)), task(annotation(ann), "completions"),
        task(annotation(left, R"("was_cancelled":true,)") + "," + annotation(ann)),
        task(annotation(left) + "," + annotation(ann, R"("ground_truth":true,)")),
        task(annotation(ann) + "," + annotation(ann)),
        task(annotation(ann), "annotations", R"("body":"Ann left","source":"web")"),
        R"({"id":1,"text":"Ann left","label":[)" + ann + "]}",
        R"({"id":1,"body":"Ann left","annotator":"a","annotation_id":4,"ents":[)" + ann + "]}"}) {
    Read read(array_of({record}), json_ner);
    EXPECT_THAT(read.sentences(), ElementsAre("Ann/B-PER left/O")) << record;
    EXPECT_THAT(read.warnings, IsEmpty());
  }
}

TEST(LabelStudio, CountsTasksThatAreNotGold) {
  const std::string bytes =
      array_of({task(R"({"result":[]})"), task(""), task(annotation(left), "predictions"),
                task(annotation(left, R"("was_cancelled":true,)")), task(annotation(ann))});
  Read read(bytes, json_ner);
  EXPECT_THAT(read.sentences(), ElementsAre("Ann/O left/O", "Ann/B-PER left/O"));
  EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("in.txt:2: record 2: "),
                                               HasSubstr("1 cancelled, 2 with no annotation"))));
  EXPECT_EQ(Read(bytes, {Format::json}).texts(), Names(5, "Ann left"));
}

TEST(LabelStudio, ReadsEachTaskOfTheShortFormOnce) {
  const auto row = [](int id, const std::string& spans) {
    return fmt::format(R"({{"id":{},"text":"Ann left","annotation_id":9,"label":[{}]}})", id,
                       spans);
  };
  const std::string bare = R"({"id":1,"text":"Bo left"})";
  EXPECT_THAT(Read(array_of({bare, row(2, ann), row(2, ann), row(3, "")}), json_ner).sentences(),
              ElementsAre("Ann/B-PER left/O", "Ann/O left/O"));
  EXPECT_THAT(refusal(array_of({row(2, ann), row(2, left)}), json_ner),
              HasSubstr("record 2: task 2 has several annotations"));
  EXPECT_THAT(refusal(bare + "\n" + row(2, ann), json_ner),
              HasSubstr("in.txt:1: the task has no annotation"));
}

TEST(LabelStudio, LearnsWhereTheTextIsFromTasksWithSpans) {
  const std::string_view data = R"("body":"Ann left","title":"News")";
  const std::string plain = task(R"({"result":[]})", "annotations", data);
  EXPECT_EQ(Read(array_of({plain, task(annotation(ann), "annotations", data)}), json_ner).texts(),
            Names(2, "Ann left"));
  EXPECT_THAT(refusal(array_of({plain}), json_ner), HasSubstr("any of body, title"));
}

TEST(LabelStudio, RefusesWhatItWouldHaveToGuess) {
  for (const auto& [annotations, message] : std::vector<std::pair<std::string, std::string>>{
           {annotation(ann) + "," + annotation(left), "2 annotations, whose spans differ"},
           {R"({"result":[{"type":"hypertextlabels","value":{"start":"/p"}}]})", "hypertextlabels"},
           {R"({"result":[{"type":"choices","value":{"choices":["a"]}}]})", "has 'ner'"},
           {"", "no record is gold"}}) {
    EXPECT_THAT(refusal(array_of({task(annotations)}), json_ner), HasSubstr(message));
  }
}

TEST(JsonAnnotations, RefusesSpansUnderAnUnknownKey) {
  const std::string good = "{\"text\":\"Ann left\",\"label\":[[0,3,\"PER\"]]}\n";
  for (const std::string spans :
       {R"("ents":[[0,3,"PER"]])", R"("ents":[["PER",0,3]],"spans":[])",
        R"("ents":[{"begin":0,"end":3,"kind":"PER"}])", R"("a":{"entities":[[0,3,"PER"]]})",
        R"("ents":[{"offset":0,"length":3,"category":"PER"}])", R"("ents":{"PER":[[0,3]]})",
        R"("a":[{"label":["PER"],"points":[{"start":0,"end":2,"text":"Ann"}]}])",
        R"("entities":{"start":[0],"end":[3],"label":["PER"]})", R"("bio":["B-PER","O"])",
        R"("entities":"[[0, 3, 'PER']]")", R"("spans":{"sc":[[0,3,"PER"]]})"}) {
    EXPECT_THAT(refusal(good + R"({"text":"Ann left",)" + spans + "}\n" + good, json_ner),
                AllOf(HasSubstr("in.txt:2: "), HasSubstr("seems to hold spans")))
        << spans;
  }
}

TEST(JsonAnnotations, TakesOtherMembersForNoSpans) {
  EXPECT_THAT(Read(R"({"text":"Ann","label":[[0,3,"PER"]],"guess":[[0,3,"LOC"]]}
{"text":"Bo","label":[],"guess":[[0,2,"LOC"]]}
{"text":"Cy","cats":["a"],"years":{"start":1990,"end":1999,"era":"x"},"lines":[[0,2]]}
{"id":4,"data":"Di","label":[[0,2,"PER"]]}
{"text":"Ed","ner":[[0,2,"PER"]]}
{"text":"Flo","spans":[{"start":0,"end":3,"label":"LOC","answer":"reject"}]})",
                   json_ner)
                  .sentences(),
              ElementsAre("Ann/B-PER", "Bo/O", "Cy/O", "Di/B-PER", "Ed/B-PER", "Flo/O"));
}

TEST(JsonAnnotations, RefusesListsOfTagsThatAreUnclear) {
  EXPECT_THAT(refusal(R"({"tokens":["a","b"],"ner_tags":["O"]})", json_ner),
              HasSubstr("'ner_tags' has 1 labels"));
  EXPECT_THAT(refusal(R"({"tokens":["a"],"tags":["O"],"labels":["B-X"]})", json_ner),
              HasSubstr("'ner' may be 'tags' or 'labels'"));
  ReadOptions options = json_ner;
  options.skip_malformed = true;
  for (const std::string tags : {"[1,0]", "[1.0,0.0]", R"(["1","0"])"}) {
    EXPECT_THAT(refusal(R"({"tokens":["a","b"],"ner_tags":)" + tags + "}", options),
                HasSubstr("label_names"));
  }
  options = json_ner;
  options.label_names["ner"] = {"O", "B-X"};
  EXPECT_THAT(refusal(R"({"tokens":["a"],"ner_tags":[2]})", options), HasSubstr("only 0 to 1"));
}

}  // namespace
}  // namespace tagline::tests
