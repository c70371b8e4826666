// Which layers a pipeline shows, and what they need of its input.
#pragma once

#include <string>
#include <vector>

#include "core/formats/read/reader.hpp"
#include "core/formats/write/writer.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// A layer of the pipeline, or else a column of input in that format.
ShownLayer shown_layer(const Pipeline& pipeline, const std::string& name, Format input);
ShownLayer shown_column(const std::string& name, Format input);
Wants wants_of(const std::vector<ShownLayer>& shown, bool scores);

// How the trained pipeline should read a file whose ending names no format.
Format format_of_plain_text(const Pipeline& pipeline, const Context& context);

// The n-best lists of the pipeline's results.
Names ranked_layers(const Pipeline& pipeline);
// The words, the input's own columns, and the pipeline's results.
Names default_layers(const Pipeline& pipeline, const ReadOptions& input);

// Adds to `input` the columns that `layers` need of it.
void ask_for_columns(const Pipeline& pipeline, const Names& layers, const std::string& path,
                     ReadOptions& input);
// Sets the members of `output` that are about layers.
void show_layers(const Pipeline& pipeline, const Names& layers, Format input, WriteOptions& output);

}  // namespace tagline::core
