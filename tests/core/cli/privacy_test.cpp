// A model holds no training text and no folder's name, and is of full use without them.
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <map>
#include <set>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using ::testing::IsEmpty;

constexpr std::array planted_names{"Zyxqovar", "Wubjekhix", "Qophzulyn"};
constexpr std::array planted_addresses{"jyqwix@vuzhkoq.example", "xhoqvy.kwuj@zifqyx.example"};

class Privacy : public Program {
 protected:
  // Each secret is frequent and decides its label, so every stage has reason to keep it.
  void SetUp() override {
    run("mkdir -p confidential/clients shipped");
    std::string text;
    std::string relations;
    std::string table;
    std::string attributes;
    std::string prose;
    std::string lemmas;
    for (std::size_t i = 0; i < 30; ++i) {
      const std::string name = planted_names[i % 3];
      const std::string address = planted_addresses[i % 2];
      text += name + " NNP B-NP B-PER\nwrote VBD B-VP O\nto TO B-PP O\n" + address +
              " ADD B-NP B-ORG\n" + std::to_string(i) + " CD B-NP O\n\n";
      text += name + " NNP B-NP B-PER\n\nwrote VBD B-VP O\n\n";
      relations +=
          "arg1 N B-NP O\n" + address + " N B-NP O\n" + name + " N B-NP B-R\narg2 N B-NP O\n\n";
      table += name + std::string(i / 3, 'a') + "\t" +
               std::array{"齐克瓦尔", "乌杰希克", "科普祖林"}[i % 3] + "阿\n";
      attributes += "PER\tw=" + name + "\nORG\tw=" + address + "\n\n";
      lemmas += name + "s " + name + " PROPN NNPS N=2\n" + address + " " + address + " X ADD _\n\n";
      prose += name + " wrote to " + address + " .\n";
    }
    for (const auto& [file, bytes] :
         std::map<std::string, std::string>{{"text.txt", text},
                                            {"relations.txt", relations},
                                            {"table.tsv", table},
                                            {"attributes.txt", attributes},
                                            {"prose.txt", prose},
                                            {"treebank.txt", lemmas},
                                            {"places.txt", "Oslo\n"},
                                            {"vectors.txt", "to 1 2\nwrote 2 1\n"}}) {
      folder.write("confidential/clients/" + file, bytes);
    }
  }

  // Five letters of a secret in a row, in any case, or the name of a folder.
  std::set<std::string> leaks(const std::string& model) const {
    std::string bytes = boost::to_lower_copy(contents(folder.path(model)));
    std::erase(bytes, '|');  // which joins the characters in a feature's name
    std::vector<std::string> secrets(planted_names.begin(), planted_names.end());
    for (const std::string address : planted_addresses)
      secrets.push_back(address.substr(0, address.rfind('.')));
    std::vector<std::string> pieces{"confidential", "clients", "shipped", source_path(""),
                                    std::filesystem::path(folder.path()).filename()};
    for (const auto& secret : secrets) {
      for (std::size_t at = 0; at + 5 <= secret.size(); ++at)
        pieces.push_back(secret.substr(at, 5));
    }
    std::set<std::string> found;
    for (const auto& piece : pieces) {
      if (bytes.find(boost::to_lower_copy(piece)) != std::string::npos) found.insert(piece);
    }
    return found;
  }

  static std::string data(const std::string& name, const std::string& file,
                          const std::string& more) {
    const std::string path = "confidential/clients/" + file;
    return " --set 'data." + name + "={train: " + path + ", test: " + path + ", " + more + "}'";
  }
  static std::string text(const std::string& name) {
    return data(name, "text.txt", "columns: [word, pos, chunk, ner]");
  }
  static std::string relations(const std::string& name, const std::string& provides) {
    return data(name, "relations.txt",
                "columns: [word, pos, chunk, relation], provides: {" + provides + "}");
  }
  static std::string treebank() {
    return data("main", "treebank.txt", "columns: [word, lemma, pos, xpos, feats]");
  }
  static std::string table() {
    return data("names", "table.tsv", "format: table, columns: [word, target]");
  }

  // Writes shipped/m, with one stage.
  void train_stage(const std::string& stage, const std::string& more = "") const {
    folder.write("p.yaml", "stages: {s: " + stage + "}");
    run("tagline train p.yaml -o shipped/m" + text("main") + more);
  }
  const std::string crf = "{use: crf, learn: main.ner, features: [word]}";
};

TEST_F(Privacy, NoRecipeKeepsTrainingTextOrAFolder) {
  const std::map<std::string, std::string> unusual{
      {"crfsuite", data("main", "attributes.txt", "format: crfsuite")},
      {"descriptors", relations("main", "")},
      {"english", text("wsj") + text("web")},
      {"english-ner", text("main") + " --set stages.clusters.text=confidential/clients/prose.txt"
                                     " --set stages.vectors.file=confidential/clients/vectors.txt"},
      {"fields", data("main", "text.txt", "columns: [word, label, _, _]")},
      {"hindi", text("syntax") + text("entities") +
                    " --set stages.names.lists=null --set stages.names.column=null"},
      {"ner-student", text("main") + " --set stages.vectors.file=confidential/clients/vectors.txt"},
      {"ud", treebank()},
      {"relations",
       text("wsj") + text("web") +
           relations("nyt", "pairs: word, pairs.coarse: pos, pairs.chunk_tags: chunk")}};
  for (const auto& file : std::filesystem::directory_iterator(source_path("pipelines"))) {
    if (file.path().extension() != ".yaml") continue;
    const std::string recipe = file.path().stem();
    if (recipe.ends_with("-transformer")) continue;  // the Python package's tests have these
    run("tagline train " + recipe + " -o shipped/" + recipe +
        (unusual.contains(recipe)         ? unusual.at(recipe)
         : recipe.starts_with("translit") ? table()
                                          : text("main")));
    EXPECT_THAT(leaks("shipped/" + recipe), IsEmpty()) << recipe;
  }
}

TEST_F(Privacy, NoBuiltInPluginKeepsTrainingTextOrAFolder) {
  const std::string frozen = "$SOURCE/tests/frozen/1/";
  std::set<std::string> used;
  for (const auto& [pipeline, settings] : std::map<std::string, std::string>{
           {frozen + "taggers.yaml", text("main")},
           {"translit-en-zh", table()},
           {"ud", treebank()},
           {"nested", text("main")},
           {frozen + "relations.yaml", relations("instances", "pairs: word")}}) {
    run("tagline train " + pipeline + " -o m" + settings);
    EXPECT_THAT(leaks("m"), IsEmpty()) << pipeline;
    const auto model = json("tagline inspect m --json");
    for (const auto& stage : model["stages"]) used.insert(stage["plugin"].get<std::string>());
  }
  const auto plugins = json("TAGLINE_PLUGIN_PATH= tagline plugin list --json");
  for (const auto& plugin : plugins.items()) EXPECT_THAT(used, ::testing::Contains(plugin.key()));
}

TEST_F(Privacy, InspectShowsFromTheDataWhatStoredNamesShow) {
  for (const std::string stage :
       {"crf, learn: main.ner, features: [word, 'label[-1]|word[1]']",
        "crf, learn: main.ner, features: ['word[-1..1]'], induce: 20",
        "perceptron, learn: main.ner, features: [word], vote: true",
        "memm, learn: main.ner, features: [word]", "cyclic, learn: main.ner, features: [word]",
        "hmm, learn: main.ner", "rare-word", "word-clusters", "word-clusters, ignore_case: true",
        "span-crf, learn: main.ner, features: [word], span_features: ['word(span)']"}) {
    const std::string one_type = " --set 'data.main.relabel={B-ORG: O}'";
    train_stage("{use: " + stage + ", feature_names: true}", one_type);
    EXPECT_THAT(leaks("shipped/m"), Not(IsEmpty())) << stage;
    const std::string learnt =
        "tagline inspect shipped/m --top 9 2>&1 | sed -n '/warning/p; /^== s/,$p'";
    const std::string stored = run("mv confidential gone; " + learnt + "; mv gone confidential");
    EXPECT_THAT(boost::to_lower_copy(stored), HasSubstr("zyxqovar")) << stage;

    train_stage("{use: " + stage + "}", one_type);
    EXPECT_THAT(leaks("shipped/m"), IsEmpty()) << stage;
    EXPECT_EQ(run(learnt), stored) << stage;
  }
}

TEST_F(Privacy, InspectNamesWhatOnlyJackknifingShowed) {
  folder.write("p.yaml", R"(stages:
  known: {use: tag-dictionary, learn: main.pos}
  pos: {use: crf, learn: main.pos, features: [known]})");
  run("tagline train p.yaml -o m" + text("main"));
  EXPECT_GT(json("tagline inspect m --json")["stages"]["pos"]["learnt"]["strongest"]["CD"]
                                            ["known[0]=unseen"],
            0);
}

TEST_F(Privacy, InspectSaysWhyItHasNoNamesAndExplainNeedsNoData) {
  train_stage(crf);
  run("cp confidential/clients/text.txt copy.txt; echo 'x A B O' >> confidential/clients/text.txt");
  const Outcome changed = attempt("tagline inspect shipped/m");
  EXPECT_THAT(changed.err, HasSubstr("its checksum differs"));
  EXPECT_THAT(changed.out, Not(HasSubstr("Zyxqovar")));
  const Outcome missing = attempt("rm -r confidential; tagline inspect shipped/m");
  EXPECT_EQ(missing.status, 0);
  EXPECT_THAT(missing.err, HasSubstr("cannot find text.txt"));
  EXPECT_THAT(missing.err, HasSubstr("--set data.main.train=FILE"));
  EXPECT_THAT(run("tagline inspect shipped/m --set data.main.train=copy.txt"),
              HasSubstr("word[0]=Zyxqovar"));
  EXPECT_THAT(run("tagline inspect shipped/m --explain Zyxqovar"), HasSubstr("word[0]=Zyxqovar"));
}

TEST_F(Privacy, ContinuingDropsOrKeepsNamesAsTheNewStageSays) {
  folder.write("more.txt", "a DT B-NP O\nb NN I-NP B-PER\n");
  const auto go_on = [&](const std::string& keeps_names) {
    run("tagline train p.yaml -o m --train more.txt --columns word,pos,chunk,ner"
        " --set stages.s.continue=shipped/m --set stages.s.feature_names=" +
        keeps_names);
  };
  train_stage(crf, " --set stages.s.feature_names=true");
  go_on("false");
  EXPECT_THAT(leaks("m"), IsEmpty());
  go_on("true");
  EXPECT_THAT(run("tagline inspect m"), HasSubstr("word[0]=Zyxqovar"));
  train_stage(crf);
  go_on("true");
  EXPECT_THAT(attempt("tagline inspect m").err, HasSubstr("from an earlier model"));
}

TEST_F(Privacy, AFrozenStageBringsNoPathFromAReleasedModel) {
  run("cp $SOURCE/tests/frozen/1/taggers.tagline confidential/old.tagline");
  ASSERT_THAT(contents(folder.path("confidential/old.tagline")), HasSubstr("/places.txt"));
  folder.write("p.yaml", "stages: {names: {source: confidential/old.tagline}}");
  run("tagline train p.yaml -o m && echo Oslo | tagline run m");
  EXPECT_THAT(leaks("m"), IsEmpty());
  EXPECT_THAT(contents(folder.path("m")), Not(HasSubstr("/places.txt")));
}

TEST_F(Privacy, EvalFindsItsDataFromAnywhereAndAfterAMove) {
  train_stage(crf);
  const auto scores = json("tagline eval shipped/m --json");
  const auto expect_scored = [&](const std::string& commands) {
    const Outcome outcome = attempt(commands + " --json");
    EXPECT_EQ(outcome.err, "") << commands;
    EXPECT_EQ(nlohmann::json::parse(outcome.out), scores) << commands;
  };
  expect_scored("cd / && tagline eval $OLDPWD/shipped/m");
  expect_scored("ln -s shipped/m link && cd / && tagline eval $OLDPWD/link");
  expect_scored("mkdir moved && mv confidential shipped moved && tagline eval moved/shipped/m");
  expect_scored("cp moved/shipped/m m && cd moved/shipped && tagline eval ../../m");
  expect_scored("cd moved && tagline eval ../m");
  EXPECT_THAT(refusal("tagline eval m"), HasSubstr("tagline eval MODEL FILE"));
  expect_scored("tagline eval m moved/confidential/clients/text.txt");
}

TEST_F(Privacy, EvalTellsAnotherFileOfTheSameName) {
  train_stage(crf);
  run("cp shipped/m m; echo 'x A B O' >> confidential/clients/text.txt");
  EXPECT_THAT(attempt("tagline eval shipped/m").err, HasSubstr("its checksum differs"));
  EXPECT_THAT(refusal("cd shipped && tagline eval ../m"), HasSubstr("cannot find text.txt"));
}

TEST_F(Privacy, ThePrintedPipelineTrainsTheSameModel) {
  run("tagline train starter -o shipped/m" + text("main") +
      " && mkdir elsewhere && cd elsewhere"
      " && tagline inspect ../shipped/m --pipeline > p.yaml"
      " && tagline train p.yaml -o ../shipped/again && cmp ../shipped/m ../shipped/again");
}

}  // namespace
}  // namespace tagline::tests
