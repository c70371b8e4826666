#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/host/hosted_stage.hpp"
#include "core/host/plugins.hpp"
#include "core/io/container.hpp"

namespace tagline::core {

// A model as it is stored: a manifest, and the sections that it refers to by number.
class ModelFile {
 public:
  ModelFile() = default;
  // `name` is for messages.
  ModelFile(const SharedBytes& bytes, const std::string& name);

  // Versions, the resolved pipeline, and the size and checksum of each corpus and stage.
  const Node& manifest() const { return manifest_; }
  const SharedBytes& section(const Node& number) const;
  // How a stage was set up: its `name`, `language`, `inputs` and `options`, and under `reads`, this
  // model's name for each stage that it knows by another.
  Node origin_of(const std::string& stage) const;
  // The sorted hashes of the sentences whose gold it learnt.
  SharedBytes learnt_sentences(const std::string& stage) const;
  // Fails if a stage's plugin is missing, or too old to know its options.
  const Plugin& plugin_of(const std::string& stage, const Plugins& plugins) const;
  // Refuses what another plugin, or a later version of this one, has written.
  Blob blob_of(const std::string& stage, const Plugin& plugin) const;
  // The correction of its scores, if it has one.
  std::optional<Blob> calibration_of(const std::string& stage, const Plugin& plugin) const;
  // Gives a stage its blob, if it has or needs one, and its calibration.
  void load(const std::string& name, HostedStage& stage, const Context& context) const;

  void set(const std::string& key, Node value) { manifest_.set(key, std::move(value)); }
  // Returns its number.
  Node add_section(SharedBytes bytes);
  // Returns the file's size.
  std::uint64_t write(const Emit& emit) const;

 private:
  Node manifest_ = Node::map();
  std::vector<SharedBytes> sections_{1};  // the first is the manifest's
};

}  // namespace tagline::core
