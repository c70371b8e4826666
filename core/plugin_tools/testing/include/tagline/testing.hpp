// Runs one stage on a few sentences, through the real ABI but with no pipeline or files.
//
//   tagline::testing::StageTester stage(library, "{suffix: ji}");
//   auto layers = stage.run({{"word", {"Gandhiji spoke"}}});
//   EXPECT_EQ(layers["stage"][0], "honorific _");
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tagline::testing {

// A layer as text: one string for each sequence.
//   labels       "DT NN"
//   dense        "0.5,-1 0,0"        each unit's numbers
//   attributes   "a,b:0.5 _"         a unit's attributes, each with its value unless 1; _ for none
//   spans        "PER[0,2) LOC[3,4)" units counted within the sequence
//   values       "first|second"
// When scores are asked for, labels, spans and values end in ":0.97" too. Input layers are labels,
// unless the name is followed by its kind, as in "shape:attributes".
using Sequences = std::vector<std::string>;
using Layers = std::map<std::string, Sequences>;

// A report: its text, and its numbers under paths such as "types/PER/f1".
struct Findings {
  std::string text;
  std::map<std::string, double> numbers;
};

struct Settings {
  std::string language = "en";
  std::uint64_t seed = 1;
  std::uint32_t threads = 1;
  std::string
      tokenizer;  // a tokenizer's library, for Host::tokenize; else texts are split at spaces
  std::vector<std::string> inputs{"word"};  // for Config::pipeline_inputs
};

// The stage is named "stage", or "word" if it is a tokenizer. Failures are std::runtime_errors with
// the runner's own messages.
class __attribute__((visibility("default"))) StageTester {
 public:
  // `options` is a YAML mapping.
  explicit StageTester(const std::string& library, const std::string& options = "{}",
                       const Settings& settings = {});
  StageTester(StageTester&&) noexcept;
  StageTester& operator=(StageTester&&) noexcept;
  ~StageTester();

  // Trains and loads. A stage that learns from gold finds it in the layer named "gold".
  void train(const Layers& data = {}, const Layers& dev = {});
  // Makes the next `train` go on from what another stage has learnt.
  void continue_from(const StageTester& earlier);
  // What training saved, and the way to load such bytes without training.
  std::string blob() const;
  void load(const std::string& blob);

  // Every layer that the stage writes. The sequences are one document. If the stage derives a view,
  // "view" gives each of its sequences' parent, rank and score, as in "0 1 -2.3".
  Layers run(const Layers& data, bool scores = false) const;
  // For a label source: the layers that it derives from "gold", and "kept", with 1 or 0 for each
  // sequence.
  Layers teach(const Layers& data) const;
  // For a tokenizer: the words of each sentence, as written or expanded.
  std::vector<std::vector<std::string>> cut(const std::string& text) const;
  // For an evaluator: compares the layers "gold" and "predicted". An optional layer "known" has 1
  // for each word that training saw and 0 for the others.
  Findings evaluate(const Layers& data) const;
  // Names features from the data that it was trained on.
  Findings inspect(std::uint32_t top = 10) const;
  Findings explain(const Layers& data, std::uint32_t top = 5) const;

  std::vector<std::string> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagline::testing
