#pragma once

#include "core/data/data_spec.hpp"

namespace tagline::core {

// Names the columns of a file whose data entry does not: as its header does, or else the word
// first and the label last. Fails where the file's first rows make that doubtful.
void name_columns(const DataSpec& spec, const std::string& path, ReadOptions& options);

}  // namespace tagline::core
