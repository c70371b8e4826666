#include "core/train/training.hpp"

#include <filesystem>
#include <utility>

namespace tagline::core {
namespace {

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, output, missing)) {
    throw Failure("{}: is an input of this pipeline; give the model another name", output);
  }
}

}  // namespace

std::uint64_t train_to_file(const std::string& pipeline_file,
                            const std::vector<Override>& overrides, const std::string& output,
                            const Plugins& plugins, const Context& context) {
  auto pipeline = std::make_unique<Pipeline>(read_pipeline(pipeline_file, overrides, plugins),
                                             plugins, context);
  OutputFile::check(output);
  refuse_to_overwrite(pipeline_file, output);
  for (const PipelineStage& stage : pipeline->stages()) {
    for (const auto& path :
         check_option_files(stage.hosted->plugin(), stage.hosted->setup().options)) {
      refuse_to_overwrite(path, output);
    }
  }
  const Corpora corpora = load_corpora(*pipeline, context);
  for (const auto& [name, corpus] : corpora) {
    for (const auto& [split, files] : corpus.spec.files) {
      for (const auto& file : files) refuse_to_overwrite(file.path, output);
    }
  }
  return Model::train(std::move(pipeline), corpora, context).save(output);
}

}  // namespace tagline::core
