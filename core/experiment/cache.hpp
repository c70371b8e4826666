#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/files.hpp"

namespace tagline::core::experiment {

// A folder of entries, each named by a hash of all that it was made from. An entry has the model
// file's outer form, so it appears whole or not at all, and a damaged one is noticed and made
// again. Any thread may use it, and several processes may share the folder.
class Cache {
 public:
  using Sections = std::vector<SharedBytes>;

  // Creates the folder.
  explicit Cache(std::string folder);

  // Threads that ask for a key while it is being made wait for it. `make` may ask for other keys,
  // as long as no entry depends on itself.
  Sections get(const std::string& key, const std::function<Sections()>& make);

  // Without reading the entry, which may yet prove damaged.
  bool has(const std::string& key) const;
  // Whether this object made the entry, rather than an earlier run.
  bool is_new(const std::string& key) const;

 private:
  std::string path_of(const std::string& key) const { return folder_ + "/" + key; }
  std::optional<Sections> read(const std::string& key) const;

  std::string folder_;
  mutable std::mutex mutex_;
  std::map<std::string, std::mutex> claims_;  // each is held while its entry is read or made
  std::set<std::string> made_;
};

// With its parents.
}  // namespace tagline::core::experiment
