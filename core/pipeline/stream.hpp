#pragma once

#include <functional>
#include <string_view>

#include "core/base/context.hpp"
#include "core/formats/read/reader.hpp"
#include "core/formats/write/writer.hpp"

namespace tagline::core {

// Gives one batch the layers that are to be shown. Called from many threads at once.
using Process = std::function<LayerSet(Documents&)>;

// Reads, processes and writes batch after batch: in parallel, in order, and in memory that does not
// grow with the input. The writer's header and footer are the caller's to write.
void stream(Reader& reader, const Process& process, const std::vector<ShownLayer>& shown,
            BatchJoiner& output, const Context& context);

}  // namespace tagline::core
