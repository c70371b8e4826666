#pragma once

#include <cstdint>

#include "core/base/context.hpp"
#include "core/data/catalog.hpp"

namespace tagline::core {

enum class FileState : std::uint8_t { right, missing, altered };
FileState state_of(const CorpusFile& file);

// Downloads those of a catalogue entry's files that are not right already. A file is written only
// once its checksum is known to be right, and then all at once.
void fetch_corpus(const Node& entry, const Context& context);

}  // namespace tagline::core
