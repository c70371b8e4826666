#pragma once

#include <string>
#include <vector>

#include "core/api/shown_layers.hpp"
#include "core/model/model.hpp"

namespace tagline::core {

// With no columns named, a column file is taken to hold the pipeline's inputs, in order.
struct InputFile {
  std::string path;
  ReadOptions options;
};

// Writes `layers` of all the inputs to one file, or to standard output if that is "-".
void label_files(const Pipeline& pipeline, std::vector<InputFile> inputs, const Names& layers,
                 WriteOptions output, const std::string& path, const Context& context);

// The same for just the `count` sentences that are most worth annotating.
void select_from_files(const Model& model, std::vector<InputFile> inputs, const Names& layers,
                       std::uint32_t count, WriteOptions output, const std::string& path,
                       const Context& context);

}  // namespace tagline::core
