#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/data/dataset.hpp"
#include "core/pipeline/model_file.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

std::string tagline_version();
std::string icu_version();
// Of a file, as manifests and locks record it.
std::string checksum_of(const std::string& path);

// A trained pipeline, with a record of how it was made. It is immutable.
class Model {
 public:
  Model(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora);
  // `overrides` may change the data and the options that training ignores.
  Model(ModelFile file, const std::vector<Override>& overrides, const Plugins& plugins,
        const Context& context);

  // Returns the file's size.
  std::uint64_t save(const std::string& path) const;

  const Pipeline& pipeline() const { return *pipeline_; }
  const ModelFile& file() const { return file_; }
  const Node& manifest() const { return file_.manifest(); }
  // The sorted hashes of the words in some data's training split; empty if no stage learnt from it.
  std::span<const std::uint64_t> vocabulary(const std::string& data) const;
  // Likewise, its Dataset::sentence_hashes.
  std::span<const std::uint64_t> sentences(const std::string& data) const;

 private:
  void load_stages(const std::vector<Override>& overrides, const Plugins& plugins,
                   const Context& context);
  std::span<const std::uint64_t> hashes(const std::string& data, std::string_view key) const;

  std::unique_ptr<Pipeline> pipeline_;
  ModelFile file_;
};

}  // namespace tagline::core
