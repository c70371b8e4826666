// Rewrites data in another format.
#pragma once

#include <optional>
#include <string>

#include "core/base/context.hpp"
#include "core/formats/read/reader.hpp"
#include "core/formats/write/writer.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core {

struct Conversion {
  std::string path;
  ReadOptions input;
  std::string output_path;
  WriteOptions output;
  std::optional<Names> layers;  // or else all the input's columns
  std::string language;         // for tokenizing raw text
  bool wants_spans = false;     // in place of tags
};

void convert_file(Conversion job, const Plugins& plugins, const Context& context);

}  // namespace tagline::core
