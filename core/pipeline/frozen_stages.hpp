// `source`: a stage of a saved model, with all that it reads.
//
// What it reads may differ from this pipeline's stages of the same names, so those come too, under
// private names such as "pos/form". Their plugins are set up just as they were in training, and
// only the host knows the new names.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

class FrozenStages {
 public:
  // `entries` are all of a pipeline's. `saved` is as for Pipeline.
  FrozenStages(Node entries, const ModelFile* saved, const Plugins& plugins,
               const Context& context);

  // The same, but a pipeline with no tokenizer has gained that of its first source.
  const Node& entries() const { return entries_; }
  // Adds an entry's stage, and those that it needs and that are not yet there. Returns the entry
  // as a model keeps it.
  Node add(const Node& entry, std::vector<PipelineStage>& stages);

 private:
  using SavedStage = std::pair<const ModelFile*, std::string>;

  SavedStage locate(const Node& entry);
  void add_stage(const SavedStage& saved, const std::string& name, const Node& entry,
                 std::vector<PipelineStage>& stages);
  // This pipeline's name for a stage or an input of a model.
  std::string local_name(const SavedStage& saved, const Node& entry,
                         std::vector<PipelineStage>& stages);

  Node entries_;
  const ModelFile* saved_;
  const Plugins* plugins_;
  const Context* context_;
  std::map<std::string, ModelFile> files_;  // by path
  std::map<SavedStage, std::string> names_;
};

}  // namespace tagline::core
