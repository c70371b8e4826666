#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/container.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core {

std::string tagline_version();
std::string icu_version();
// Of a file, as manifests and locks record it.
std::string checksum_of(const std::string& path);

// By stage, what its `continue` names.
std::map<std::string, Blob> blobs_to_continue(const Pipeline& pipeline);

// A trained pipeline, with a record of how it was made. It is immutable.
class Model {
 public:
  static Model train(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora,
                     const Context& context, const TrainStage& train_with = {});
  // `overrides` may change the data and the options that training ignores.
  static Model read(const SharedBytes& file, const std::string& name,
                    const std::vector<Override>& overrides, const Plugins& plugins,
                    const Context& context);
  // Also takes a pipeline file, if it needs no corpus.
  static Model open(const std::string& path, const std::vector<Override>& overrides,
                    const Plugins& plugins, const Context& context);

  // Both return the file's size.
  std::uint64_t write(const Emit& emit) const;
  std::uint64_t save(const std::string& path) const;

  const Pipeline& pipeline() const { return *pipeline_; }
  // Versions, the resolved pipeline, and the size and checksum of each corpus and stage.
  const Node& manifest() const { return manifest_; }
  // The sorted hashes of the words in some data's training split; empty if no stage learnt from it.
  std::span<const std::uint64_t> vocabulary(const std::string& data) const;
  // Likewise, its Dataset::sentence_hashes.
  std::span<const std::uint64_t> sentences(const std::string& data) const;

 private:
  Model() = default;
  void load_stages(const std::vector<Override>& overrides, const Plugins& plugins,
                   const Context& context);
  Node add_section(SharedBytes bytes);
  Node add_hashes(std::vector<std::uint64_t> hashes);
  std::span<const std::uint64_t> hashes(const std::string& data, std::string_view key) const;
  Node describe(const Corpus& corpus);

  std::unique_ptr<Pipeline> pipeline_;
  Node manifest_ = Node::map();
  std::vector<SharedBytes> sections_{1};  // the first is the manifest's
};

}  // namespace tagline::core
