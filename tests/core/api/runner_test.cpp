#include <gmock/gmock.h>

#include <tagline/runner.hpp>
#include <thread>

#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::runner {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

#define EXPECT_ERROR(expression, part) \
  EXPECT_THAT([&] { expression; }, ThrowsMessage<Error>(HasSubstr(part)))

constexpr std::string_view pipeline_text = R"(
jackknife: 0
data:
  main: {train: data.txt, test: data.txt, columns: [word, pos, ner]}
stages:
  word: {use: icu-tokenizer}
  pos: {use: crf, learn: main.pos, features: ["word[0]"]}
  tags: {use: crf, learn: main.ner, features: ["word[0]", "pos[0]"]}
  ner: {use: bilou, from: tags}
)";

class Runner : public ::testing::Test {
 protected:
  Runner() {
    std::string data;
    for (int i = 0; i < 10; ++i) {
      data += "Zoë N B-PER\nsaw V O\nSão N B-LOC\nPaulo N I-LOC\n. P O\n\nIt N O\nrains V O\n\n";
    }
    folder.write("data.txt", data);
    train(pipeline, path);
  }

  // What the command line prints for some lines of text.
  std::string printed(const std::string& lines, const std::string& format) const {
    folder.write("in", lines);
    return tests::shell(folder.path(), "tagline run model.tagline in --from lines --to " + format)
        .out;
  }

  static std::vector<std::string> many_texts() {
    std::vector<std::string> texts;
    texts.reserve(6000);
    for (int i = 0; i < 6000; ++i) texts.push_back(std::to_string(i) + " Zoë saw São Paulo. It");
    return texts;
  }

  tests::Folder folder;
  std::string pipeline = folder.write("pipeline.yaml", pipeline_text);
  std::string path = folder.path("model.tagline");
};

TEST_F(Runner, GivesTokensSentencesLabelsAndSpans) {
  const Document document = Model::open(path).label("Zoë saw São Paulo. It rains");
  EXPECT_THAT(document.sentences(), ElementsAre(Range{0, 5}, Range{5, 7}));
  const Token token = document.tokens().at(2);
  EXPECT_EQ(token.text, "São");
  EXPECT_EQ(token.bytes, (Range{9, 13}));
  EXPECT_EQ(token.code_points, (Range{8, 11}));
  EXPECT_EQ(document.labels("pos").at(6).name, "V");

  const auto spans = document.spans("ner");
  ASSERT_THAT(spans, ElementsAre(Field(&Span::type, "PER"), Field(&Span::type, "LOC")));
  EXPECT_EQ(spans[1].text, "São Paulo");
  EXPECT_EQ(spans[1].tokens, (Range{2, 4}));
  EXPECT_EQ(spans[1].bytes, (Range{9, 19}));
  EXPECT_EQ(spans[1].code_points, (Range{8, 17}));
  EXPECT_THAT(spans[1].score, ::testing::AllOf(::testing::Gt(0.5), ::testing::Lt(1)));
}

TEST_F(Runner, WritesEachDocumentAsTheCommandLineDoes) {
  const auto documents = Model::open(path).label_all({"It rains", "", "Zoë saw São Paulo. <It>"});
  for (const char* format : {"jsonl", "json", "html", "inline"}) {
    EXPECT_EQ(documents.at(2).format(format), printed("Zoë saw São Paulo. <It>\n", format));
  }
  EXPECT_EQ(documents[1].format("jsonl"), printed("\n", "jsonl"));
  EXPECT_ERROR(documents[0].format("jsonll"), "did you mean 'jsonl'?");
}

TEST_F(Runner, LabelsManyDocumentsAsEachAloneFromAnyThread) {
  const Model model = Model::open(path);
  const auto texts = many_texts();
  const auto documents = model.label_all(texts);
  ASSERT_EQ(documents.size(), texts.size());
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (std::size_t first = 0; first < 4; ++first) {
    threads.emplace_back([&, first] {
      for (std::size_t i = first; i < texts.size(); i += 97) {
        const Document alone = model.label(texts[i]);
        EXPECT_EQ(documents[i].format("jsonl"), alone.format("jsonl"));
        EXPECT_EQ(documents[i].sentences(), alone.sentences());
        EXPECT_EQ(documents[i].spans("ner").at(1).bytes, alone.spans("ner").at(1).bytes);
      }
    });
  }
  EXPECT_TRUE(model.label_all(std::vector<std::string>{}).empty());
}

TEST_F(Runner, KeepsTheCallersTokens) {
  const Model model = Model::open(path);
  const auto documents =
      model.label_all({Tokenized{}, Tokenized{.words = {{"Zoë", "saw it"}, {}, {"It"}}}});
  EXPECT_TRUE(documents.at(0).tokens().empty());
  EXPECT_EQ(documents[1].text(), "Zoë saw it It");
  EXPECT_THAT(documents[1].sentences(), ElementsAre(Range{0, 2}, Range{2, 3}));
  EXPECT_EQ(documents[1].spans("ner").at(0).text, "Zoë");
}

TEST_F(Runner, TakesThePipelinesOtherInputs) {
  train(pipeline, path, {.overrides = {"inputs=[word, pos]", "stages.pos=null"}});
  const Model model = Model::open(path);
  Tokenized input{.words = {{"Zoë", "saw"}}};
  EXPECT_ERROR(model.label("Zoë saw"), "needs the input 'pos'");
  EXPECT_ERROR(model.label(input), "needs the input 'pos'");
  input.inputs["pos"] = {{"N"}};
  EXPECT_ERROR(model.label(input), "one label for each word");
  input.inputs["pos"] = {{"N", "V"}};
  EXPECT_EQ(model.label(input).spans("ner").size(), 1);
}

TEST_F(Runner, HonoursItsOptions) {
  EXPECT_THAT(Model::open(path).layers(), ElementsAre(Field(&Layer::kind, Layer::Kind::labels),
                                                      Field(&Layer::kind, Layer::Kind::spans)));
  const Document tagged = Model::open(path, {.layers = {"tags"}, .scores = false}).label("Zoë saw");
  EXPECT_EQ(tagged.labels("tags").at(0).name, "B-PER");
  EXPECT_EQ(tagged.labels("tags").at(0).score, 1);
  const Model strict = Model::open(path, {.overrides = {"stages.ner.threshold=1"}});
  EXPECT_TRUE(strict.label("Zoë saw").spans("ner").empty());
  EXPECT_TRUE(strict.plugin_libraries().empty());
}

TEST_F(Runner, SaysWhichLayersAreOnTheTokens) {
  const Options ranking{.overrides = {"stages.pos.nbest=2"}, .layers = {"pos", "pos.nbest"}};
  EXPECT_THAT(Model::open(path, ranking).layers(),
              ElementsAre(Field(&Layer::is_on_tokens, true), Field(&Layer::is_on_tokens, false)));
}

TEST_F(Runner, GivesAndTakesTheModelsBytes) {
  const std::string bytes = Model::open(path).bytes();
  EXPECT_EQ(bytes, tests::contents(path));
  EXPECT_EQ(Model::from_bytes(bytes).label("Zoë saw").spans("ner").size(), 1);
  EXPECT_ERROR(Model::from_bytes(bytes.substr(0, 100)), "truncated");
}

TEST_F(Runner, IsUnaffectedWhenItsFileIsOverwrittenOrTruncated) {
  const std::string bytes = tests::contents(path);
  const Model model = Model::open(path);
  for (const std::size_t size : {bytes.size(), std::size_t{0}}) {
    folder.write("model.tagline", std::string(size, 'x'));  // in place, as cp does
    EXPECT_EQ(model.label("Zoë saw São Paulo").spans("ner").size(), 2);
    EXPECT_EQ(model.bytes(), bytes);
  }
}

TEST_F(Runner, Evaluates) {
  const Model model = Model::open(path);
  EXPECT_EQ(model.evaluate().at("ner").numbers.at({"f1"}), 1);
  const TestData half{.file = folder.write("half.txt", "N Zoë\nN saw\n"),
                      .columns = {"pos", "word"}};
  EXPECT_EQ(model.evaluate(half).at("pos").numbers.at({"accuracy"}), 0.5);
  EXPECT_ERROR(model.evaluate({.split = "tests"}), "did you mean 'test'?");
}

TEST_F(Runner, StopsWhenProgressThrows) {
  const std::string before = tests::contents(path);
  const Options stopping{.progress = [](const Progress&) { throw std::logic_error("stop"); }};
  EXPECT_THROW(train(pipeline, path, stopping), std::logic_error);
  EXPECT_EQ(tests::contents(path), before);
  EXPECT_THROW(Model::open(path, stopping).label_all(many_texts()), std::logic_error);
}

TEST_F(Runner, SaysWhatIsWrong) {
  EXPECT_ERROR(Model::open(folder.path("absent")), "absent: ");
  EXPECT_ERROR(Model::open(path, {.layers = {"nre"}}), "has no layer 'nre'");
  EXPECT_ERROR(train(pipeline, pipeline), "is an input of this pipeline");
  const Model model = Model::open(path);
  EXPECT_ERROR(model.label_all({"fine", "also fine", "caf\xe9"}), "document 3: is not valid UTF-8");
  EXPECT_ERROR(model.label_all({"fine", "also fine", "caf\xe9"}, 1000), "document 1003: ");
  EXPECT_ERROR(model.label({.words = {{"caf\xc3", "\xa9"}}}), "is not valid UTF-8");
  EXPECT_ERROR(model.label({.words = {{"a", ""}}}), "has an empty word");
  EXPECT_ERROR(model.label("a").spans("pos"), "holds labels, not spans");
  EXPECT_ERROR(model.label("a").labels("poss"), "did you mean 'pos'?");
}

}  // namespace
}  // namespace tagline::runner
