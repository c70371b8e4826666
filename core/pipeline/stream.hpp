#pragma once

#include <functional>
#include <string_view>

#include "core/base/context.hpp"
#include "core/formats/read/reader.hpp"
#include "core/formats/write/writer.hpp"

namespace tagline::core {

// Appends the `shown` layers of one batch to `out`.
void write_layers(const Writer& writer, const std::vector<ShownLayer>& shown,
                  const Documents& documents, const LayerSet& set, std::string& out);

// Takes a batch, which has one of the `slot_count` places to itself until `finish` returns.
using BatchStep = std::function<void(std::size_t slot, Documents&)>;
inline std::size_t slot_count(const Context& context) {
  return std::size_t{2} * context.workers().size();
}

// Calls `work` on the batches in parallel, and `finish` in order. `task` names it in progress.
void for_each_batch(Reader& reader, std::string_view task, const Context& context,
                    const BatchStep& work, const BatchStep& finish);

// Gives one batch the layers that are to be shown. Called from many threads at once.
using Process = std::function<LayerSet(Documents&)>;

// Reads, processes and writes batch after batch: in parallel, in order, and in memory that does not
// grow with the input. The writer's header and footer are the caller's to write.
void stream(Reader& reader, const Process& process, const std::vector<ShownLayer>& shown,
            BatchJoiner& output, const Context& context);

}  // namespace tagline::core
