#pragma once

#include <memory>
#include <string>

#include "core/host/hosted_stage.hpp"

namespace tagline::cli {

// The object that `--json` prints. A path is the keys that lead to a value; objects on the way are
// created, and keep their keys in the order of first use.
class Json {
 public:
  Json();
  Json(const Json&) = delete;
  Json& operator=(const Json&) = delete;
  ~Json();

  void set(const core::Names& path, double number);
  void set(const core::Names& path, const std::string& text);
  void set_boolean(const core::Names& path, bool value);
  void set(const core::Names& path, const core::Diagnostics& diagnostics);
  // A scalar becomes a number or a boolean where it reads as one.
  void set(const core::Names& path, const core::Node& tree);

  std::string text() const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace tagline::cli
