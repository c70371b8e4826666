#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::tests {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

// Uses the program as a user would, in a folder of its own.
class Program : public ::testing::Test {
 protected:
  Outcome attempt(const std::string& commands) const { return shell(folder.path(), commands); }

  // The standard output of commands that must succeed.
  std::string run(const std::string& commands) const {
    const Outcome outcome = attempt(commands);
    EXPECT_EQ(outcome.status, 0) << commands << "\n" << outcome.err;
    return outcome.out;
  }
  nlohmann::json json(const std::string& commands) const {
    return nlohmann::json::parse(run(commands));
  }

  // The standard error of commands that must end with `status`.
  std::string refusal(const std::string& commands, int status = 1) const {
    const Outcome outcome = attempt(commands);
    EXPECT_EQ(outcome.status, status) << commands << "\n" << outcome.err;
    return outcome.err;
  }

  // Writes p.yaml and train.txt: a tiny pipeline from raw text to `pos` and `ner`.
  void write_pipeline() const {
    std::string corpus;
    for (const char* name : {"Ann", "Bo", "Cy", "Di", "Ed", "Flo"}) {
      corpus +=
          std::string(name) + " NNP B-PER\nsaw VBD O\nNew NNP B-LOC\nYork NNP I-LOC\n. . O\n\n";
    }
    folder.write("train.txt", corpus);
    folder.write("p.yaml", R"(tagline: 1
data:
  mine: {train: train.txt, columns: [word, pos, ner]}
stages:
  word: {use: icu-tokenizer}
  pos: {use: crf, learn: mine.pos, features: ["word[-1..1]"]}
  tags:
    use: crf
    learn: mine.ner
    scheme: bilou
    features:
      - word[-1..1]
      - pos[0]
  ner: {use: bilou, from: tags}
)");
  }
  // Also writes m.tagline.
  void train_pipeline() const {
    write_pipeline();
    run("tagline train p.yaml -o m.tagline");
  }

  Folder folder;
};

}  // namespace tagline::tests
