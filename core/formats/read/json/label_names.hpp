#pragma once

#include <map>
#include <string>

#include "core/formats/read/reader.hpp"

namespace tagline::core {

// The names of labels that a file gives as numbers, as Hugging Face's datasets do.
class LabelNames {
 public:
  LabelNames(std::string path, const ReadOptions& options)
      : path_(std::move(path)), options_(options) {}

  // For the column that is read from a record's member `key`: the names in the data entry, or in a
  // dataset_info.json beside the file. Empty if there are none. Fails if those disagree.
  const Names& of(const std::string& column, const std::string& key);

 private:
  std::string path_;
  const ReadOptions& options_;
  std::map<std::string, Names> known_;  // by key
};

}  // namespace tagline::core
