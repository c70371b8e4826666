// All that a result depends on besides the text of its pipeline.
#pragma once

#include <map>
#include <string>

#include "core/experiment/experiment.hpp"
#include "core/model/model.hpp"
#include "core/pipeline/paths.hpp"

namespace tagline::core::experiment {

// Replaces a path by the file's name, whose ending may tell its format, and its checksum.
void name_by_content(Node& path, const std::string& checksum);
// The same for each file in the folder, if the value names one.
void name_folder_by_content(Node& value);

class Provenance {
 public:
  Provenance(const Experiment& experiment, const Plugins& plugins);

  // The versions of tagline and ICU, and the SIMD target.
  const Node& platform() const { return platform_; }
  // Each one's version and checksum.
  const Node& plugins() const { return plugin_records_; }
  // Checksums by path.
  const std::map<std::string, std::string>& files() const { return files_; }

  // Changes whenever the setting's results might. It does not depend on where the files are.
  std::string key_of(const Setting& setting) const;
  // Fails if one of its files has been edited since this was made.
  void check_unchanged(const Setting& setting) const;

 private:
  const Plugins* plugins_;
  Node platform_ = Node::map();
  std::string program_;
  Node plugin_records_ = Node::map();
  std::map<std::string, std::string> files_;
};

}  // namespace tagline::core::experiment
