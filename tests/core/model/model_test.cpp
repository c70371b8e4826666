#include "core/model/model.hpp"

#include <gmock/gmock.h>

#include "core/config/yaml.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/pipeline/pipeline_file.hpp"
#include "core/train/trainer.hpp"
#include "tests/support/files.hpp"

namespace tagline::core {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

class ModelTest : public ::testing::Test {
 protected:
  Model train(const std::string& path, const Names& settings = {}) const {
    std::vector<Override> overrides;
    for (const auto& setting : settings) overrides.push_back(parse_override(setting));
    auto pipeline = std::make_unique<Pipeline>(read_pipeline(path, overrides, plugins).settings,
                                               plugins, context);
    const Corpora corpora = load_corpora(*pipeline, context);
    Trainer(*pipeline, corpora, context).train();
    return {std::move(pipeline), corpora, plugins, folder.path("m.tagline")};
  }

  // What the stage `witness` was shown of `watched` while it learnt from `b.txt`.
  std::string witnessed(const std::string& watched, const Names& settings = {}) const {
    const Model model = train(folder.write("p.yaml", R"(
data:
  a: {train: a.txt, columns: [word, tag]}
  b: {train: b.txt, columns: [word]}
stages:
  witness: {use: witness, fit: b, from: )" + watched + R"(}
  spelt: {use: letters, from: memory}
  memory: {use: memoriser, learn: a.tag}
)"),
                              settings);
    return model.pipeline().stages()[0].hosted->inspect(0, context).text;
  }

  std::string saved_bytes() const {
    folder.write("a.txt", "a X\n\nb X\n");
    train(folder.write("p.yaml",
                       "data: {a: {train: a.txt, columns: [word, tag]}}\n"
                       "stages: {memory: {use: memoriser, learn: a.tag}}\n"))
        .save(folder.path("m.tagline"));
    return tests::contents(folder.path("m.tagline"));
  }

  // The model's file, with some keys of its manifest replaced.
  static std::string with_manifest(const Model& model, const Names& changes) {
    std::string bytes;
    model.file().write([&](std::string_view piece) { bytes += piece; });
    const auto parts = read_container(aligned_copy({bytes}), "model");
    Node manifest = model.manifest();
    for (const auto& change : changes) apply(parse_override(change), manifest);
    const std::string text = to_yaml(manifest);
    std::vector<std::string_view> sections{text};
    for (const SharedBytes& part : std::span(parts).subspan(1)) sections.push_back(part.bytes);
    bytes.clear();
    write_container(sections, [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  void expect_refusal(const std::string& bytes, const std::string& reason) const {
    EXPECT_THAT([&] { Model(ModelFile(aligned_copy({bytes}), "m.tagline"), {}, plugins, context); },
                ThrowsMessage<Failure>(HasSubstr(reason)));
  }

  tests::Folder folder;
  Context context{2};
  Plugins plugins{{tests::build_path("fixtures")}, context.warner()};
};

// 200 sentences of one word each, in which every word comes back far from its first use.
std::string repeating_sentences() {
  std::string text;
  for (int i = 0; i < 200; ++i) text += fmt::format("w{} X\n\n", i % 130);
  return text;
}

TEST_F(ModelTest, NoStageTrainsOnLabelsGivenToAModelsOwnSentences) {
  folder.write("a.txt", repeating_sentences());
  folder.write("b.txt", repeating_sentences());
  const std::string seen = witnessed("memory");
  EXPECT_EQ(seen.size(), 200 * std::string("new ").size());
  EXPECT_THAT(seen, Not(HasSubstr("seen")));
  EXPECT_THAT(witnessed("memory", {"jackknife=0"}), Not(HasSubstr("new")));
}

TEST_F(ModelTest, JackknifingFindsSentencesInAnotherFileAndReachesThroughViews) {
  folder.write("a.txt", "p X\n\nq X\nr X\n\ns X\n");
  folder.write("b.txt", "z\n\nq\nr\n\nq\n");
  EXPECT_EQ(witnessed("spelt", {"jackknife=0"}), "new seen seen new ");
  EXPECT_EQ(witnessed("spelt"), "new new new new ");
}

TEST_F(ModelTest, OneSentenceIsLabelledWithoutJackknifing) {
  folder.write("a.txt", "p X\n");
  folder.write("b.txt", "p\n");
  EXPECT_EQ(witnessed("memory"), "seen ");
}

TEST_F(ModelTest, AFirstPassIsNoResultUnlessAnotherTaskReadsIt) {
  const auto results = [&](const std::string& more) {
    const auto path = folder.write("p.yaml", R"(
data: {a: {corpus: starter}}
stages:
  draft: {use: crf, learn: a.pos, features: [word]}
  pos: {use: crf, learn: a.pos, features: [draft]}
)" + more);
    return Pipeline(read_pipeline(path, {}, plugins).settings, plugins, context).results();
  };
  EXPECT_EQ(results(""), Names{"pos"});
  EXPECT_EQ(results("  chunk: {use: crf, learn: a.chunk, features: [draft]}\n"),
            (Names{"draft", "pos", "chunk"}));
}

TEST_F(ModelTest, ALayerOnADerivedViewCannotBeReadWithTheSentences) {
  const auto path = folder.write("p.yaml", R"(
data: {a: {corpus: starter}}
stages:
  spelt: {use: letters}
  pos: {use: crf, learn: a.pos, features: ["word[0]", "spelt[0]"]}
)");
  EXPECT_THAT([&] { train(path); }, ThrowsMessage<Failure>(HasSubstr("must share a view")));
}

TEST_F(ModelTest, ASavedModelLabelsAsTheTrainedOneDid) {
  const Model trained = train(tests::source_path("pipelines/starter.yaml"), {"jackknife=0"});
  trained.save(folder.path("m.tagline"));
  const Model opened =
      Model(ModelFile(load_file(folder.path("m.tagline")), "m.tagline"), {}, plugins, context);
  const std::string text = tests::contents(tests::source_path("corpora/starter/sample.txt"));
  const auto describe = [&](const Model& model) {
    const Wants wants{{"pos", TAGLINE_WANT_SCORES}, {"ner", TAGLINE_WANT_SCORES}};
    Documents documents = documents_from_texts({text});
    const LayerSet layers = Labeller(model.pipeline(), wants, context).label(documents);
    std::string all;
    for (const auto& [name, level] : wants) {
      const LayerData& data = layers.find(name)->data();
      for (std::size_t i = 0; i < data.symbols.size(); ++i) {
        all += fmt::format("{}:{} ", data.dictionary[data.symbols[i]], data.values.at(i));
      }
    }
    return all;
  };
  EXPECT_THAT(describe(trained), HasSubstr("NNP:"));
  EXPECT_EQ(describe(opened), describe(trained));
}

TEST_F(ModelTest, EveryTruncationAndEveryAlteredByteIsRefused) {
  const std::string bytes = saved_bytes();
  for (std::size_t size = 4; size < bytes.size(); ++size)
    expect_refusal(bytes.substr(0, size), "truncated");
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string altered = bytes;
    altered[i] ^= 0x10;
    expect_refusal(altered, i < 24 ? "m.tagline: " : "checksum");
  }
}

TEST_F(ModelTest, HoldsItsTemplateFileAndReadsNoneThatItsManifestNames) {
  folder.write("a.txt", "a X\n");
  const std::string templates = folder.write("templates", "U00:%x[0,0]\n");
  const Model model =
      train(folder.write("p.yaml",
                         "data: {a: {train: a.txt, columns: [word, tag]}}\n"
                         "stages: {t: {use: crf, learn: a.tag, template_file: templates}}\n"));
  EXPECT_THAT(to_yaml(model.manifest()), HasSubstr("U00:%x[0,0]"));
  expect_refusal(with_manifest(model, {"pipeline.stages.t.template_file=" + templates}),
                 "'template_file' names a file");
}

TEST_F(ModelTest, AsksForAnUpgradeWhenALaterReleaseWroteWhatThisOneCannotRead) {
  saved_bytes();
  const Model model =
      Model(ModelFile(load_file(folder.path("m.tagline")), "m.tagline"), {}, plugins, context);
  expect_refusal(with_manifest(model, {"tagline=10.2.0", "pipeline.novelty=1"}), "upgrade tagline");
  const std::string readable = with_manifest(model, {"tagline=10.2.0", "novelty=1"});
  EXPECT_NO_THROW(Model(ModelFile(aligned_copy({readable}), "m.tagline"), {}, plugins, context));
}

TEST_F(ModelTest, SaysWhenTheFormatOrThePluginIsNewerOrThePluginIsMissing) {
  const std::string bytes = saved_bytes();
  const auto with = [&](const std::string& from, const std::string& to) {
    std::string changed = bytes;
    changed.replace(changed.find(from), from.size(), to);
    reseal_container(changed);
    return changed;
  };
  expect_refusal(with("\r\n\x01", "\r\n\x09"), "format version 9, newer");
  expect_refusal(with("layout: 1", "layout: 2"), "too old");
  expect_refusal(with("plugin: memoriser", "plugin: forgetter"),
                 "'forgetter' (version 1.0), which is missing");
  expect_refusal("word\tlabel\n", "is not a tagline model");
}

}  // namespace
}  // namespace tagline::core
