#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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
// The same, or "unknown" for a pipe, which cannot be read again.
std::string checksum_if_file(const std::string& path);

// A trained pipeline, with a record of how it was made. It is immutable.
class Model {
 public:
  // It records the pipeline's files by where they lie from `path`, its own.
  Model(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora, const Plugins& plugins,
        const std::string& path);
  // `overrides` may change the data and the options that training ignores. A model that comes from
  // memory has no `path`.
  Model(ModelFile file, const std::vector<Override>& overrides, const Plugins& plugins,
        const Context& context, const std::string& path = {});

  // Returns the file's size.
  std::uint64_t save(const std::string& path) const;

  const Pipeline& pipeline() const { return *pipeline_; }
  const ModelFile& file() const { return file_; }
  const Node& manifest() const { return file_.manifest(); }
  // The sorted hashes of the words in some data's training split; empty if no stage learnt from it.
  std::span<const std::uint64_t> vocabulary(const std::string& data) const;
  // Likewise, its Dataset::sentence_hashes.
  std::span<const std::uint64_t> sentences(const std::string& data) const;

  // Makes the paths of a split's files ones that can be opened, or fails with `remedy`. Returns
  // those that are no longer as they were in training.
  Names locate(std::vector<DataFile>& files, std::string_view remedy) const;
  // Its pipeline's `settings`, with the absolute path of each file that can be found, and the bare
  // name of each other.
  Node located(Node settings, const Plugins& plugins) const;

 private:
  struct Located {
    std::string path;
    bool has_changed = false;
  };
  std::optional<Located> locate(const std::string& stored) const;
  void skip_empty_columns();
  void load_stages(const std::vector<Override>& overrides, const Plugins& plugins,
                   const Context& context);
  std::span<const std::uint64_t> hashes(const std::string& data, std::string_view key) const;

  std::unique_ptr<Pipeline> pipeline_;
  ModelFile file_;
  std::string folder_;  // of its file, if it has one
};

}  // namespace tagline::core
