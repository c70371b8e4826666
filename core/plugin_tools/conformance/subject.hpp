#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/plugin_tools/conformance/sample_data.hpp"

namespace tagline::core {

// What a stage gives, as text: by the name of a layer, a string for each of its sequences. A
// tokenizer's tokens and an evaluator's counts are among them.
using Results = std::map<std::string, Names>;

// Fails with the first difference, which it says is there `when`.
void expect_same(const Results& first, const Results& second, std::string_view when);

// A stage under test, exercised in whatever ways its abilities allow.
class Subject {
 public:
  // A stage that learns needs `load` before it gives results.
  Subject(const Plugin& plugin, const StageSetup& setup);

  const HostedStage& stage() const { return *stage_; }
  LayerSet layers(const Sample& sample) const { return layers_of(sample, stage_->reads()); }

  // Always on the same data.
  std::string train(std::uint32_t threads) const;
  void load(std::string_view blob);

  Results results(const Sample& sample, StageScratch* kept = nullptr) const;
  // Just what `run` writes, with or without the scores.
  Results run(LayerSet layers, std::span<const std::uint8_t> wanted, bool shows_scores,
              StageScratch& scratch) const;
  // What it says when it inspects, explains and summarises.
  Results reports(const Sample& sample) const;

 private:
  LayerPtr count(const LayerSet& layers) const;

  std::shared_ptr<const Context> context_ = std::make_shared<Context>();
  std::unique_ptr<HostedStage> stage_;
};

}  // namespace tagline::core
