// `continue`: what each stage takes over from a saved model.
//
// A stage's weights suit the layers that it learnt from. So the fitted stages that it reads come
// from the same model: those that learn the same gold continue with it if they can, and the others
// are kept as they were.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

class Continuation {
 public:
  explicit Continuation(const Pipeline& pipeline);

  // Whether a stage is restored in place of being trained.
  bool keeps(const std::string& stage) const;
  void restore(HostedStage& stage, const Context& context) const;
  // What a stage goes on from, if anything.
  std::optional<Blob> blob_of(const std::string& stage) const;
  std::optional<Blob> calibration_of(const std::string& stage) const;
  // Of stages that are read, learn nothing, and are not set up as they were.
  const Names& warnings() const { return warnings_; }

 private:
  struct Inherited {
    std::optional<Blob> blob;
    std::optional<Blob> calibration;
    bool is_kept = false;
  };

  void inherit(const PipelineStage& stage, const ModelFile& file, bool is_kept);
  void inherit_input(const PipelineStage& input, const PipelineStage& reader,
                     const ModelFile& file);

  std::map<std::string, Inherited> stages_;
  Names warnings_;
};

}  // namespace tagline::core
