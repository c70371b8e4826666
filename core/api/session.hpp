// Training, opening and scoring, as the program, the C++ library and Python all do them.
#pragma once

#include <string>
#include <vector>

#include "core/eval/evaluation.hpp"
#include "core/pipeline/pipeline_file.hpp"
#include "core/review/label_check.hpp"

namespace tagline::core {

// Fails if the model's file is this input.
void refuse_to_overwrite(const std::string& input, const std::string& output);

struct Session {
  Session(std::uint32_t threads, Listener listener, const Names& plugin_paths,
          std::vector<Override> changes, std::shared_ptr<PluginProvider> provider = {});

  // A pipeline is named by its path, or is a ready recipe, or is given as its text.
  PipelineFile read(const std::string& pipeline) const;
  // Fails unless a model can be saved there, in place of nothing or of one that can be opened.
  void check_model_output(const std::string& path) const;
  // The pipeline, ready to train. An `output` that cannot be written, or that is an input or any
  // other file but a model, is refused.
  std::unique_ptr<Pipeline> prepare(const std::string& pipeline, const std::string& output) const;
  // Saves the model, and returns its size.
  std::uint64_t train(const std::string& pipeline, const std::string& output) const;
  // Also takes a pipeline, if it needs no corpus. With `nbest`, stages rank that many answers.
  Model open(const std::string& path, std::optional<std::uint32_t> nbest = {}) const;
  Model open(const SharedBytes& file) const;
  // Without the overrides.
  Model open_unchanged(const std::string& path) const;
  std::vector<Score> evaluate(const Model& model, const TestData& test) const {
    return core::evaluate(model, test, plugins, context);
  }

  // Trains the pipeline several times, and saves nothing.
  LabelCheck check_labels(const std::string& pipeline) const;

  Context context;
  Plugins plugins;
  std::vector<Override> overrides;
  Node main_data;  // as for read_pipeline
};

}  // namespace tagline::core
