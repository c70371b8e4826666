#include "core/pipeline/stream.hpp"

#include <optional>
#include <utility>

namespace tagline::core {

void stream(Reader& reader, const Process& process, const Writer& writer,
            const std::vector<ShownLayer>& shown, const std::function<void(std::string_view)>& emit,
            const Context& context) {
  struct Slot {
    std::optional<Documents> documents;
    std::optional<double> share_read;
    std::uint32_t tokens = 0;
    std::string output;
  };
  std::vector<Slot> slots(2 * context.workers().size());
  std::uint64_t tokens = 0;
  bool is_finished = false;
  bool may_wait = true;

  Workers::Steps steps;
  steps.read = [&](std::size_t slot) {
    // Rather than wait for input with batches in flight, drain them: their output, or their
    // failure, must not depend on more input coming.
    if (!std::exchange(may_wait, false) && reader.would_wait()) return false;
    slots[slot].documents = reader.next();
    slots[slot].share_read = reader.share_read();
    is_finished = !slots[slot].documents;
    return !is_finished;
  };
  steps.work = [&](std::size_t index) {
    Slot& slot = slots[index];
    const LayerSet set = process(*slot.documents);
    std::vector<Layer> layers;
    for (const ShownLayer& wanted : shown) {
      const LayerPtr layer = set.find(wanted.name);
      if (!layer) throw Failure("{}: has no column '{}'", slot.documents->source, wanted.name);
      layers.push_back(layer->get());
    }
    slot.tokens = set.root->get().unit_count();
    slot.output.clear();
    writer.write(*slot.documents, layers, slot.output);
  };
  steps.write = [&](std::size_t index) {
    constexpr std::uint64_t whole = 100;
    const Slot& slot = slots[index];
    emit(slot.output);
    tokens += slot.tokens;
    context.progress({"labelling", static_cast<std::uint64_t>(slot.share_read.value_or(0) * whole),
                      slot.share_read ? whole : 0, "tokens", static_cast<double>(tokens)});
  };
  while (!is_finished) {
    may_wait = true;
    context.workers().run_in_order(slots.size(), steps);
  }
}

}  // namespace tagline::core
