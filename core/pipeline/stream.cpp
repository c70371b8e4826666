#include "core/pipeline/stream.hpp"

#include <optional>
#include <utility>

namespace tagline::core {

void stream(Reader& reader, const Process& process, const std::vector<ShownLayer>& shown,
            BatchJoiner& output, const Context& context) {
  struct Slot {
    std::optional<Documents> documents;
    std::optional<double> share_read;
    std::uint32_t tokens = 0;
    std::string output;
    std::vector<LayerPtr> unwritten;  // of a huge batch, which is written in pieces in its turn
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
  const auto label = [&](Slot& slot) {
    const LayerSet set = process(*slot.documents);
    for (const ShownLayer& wanted : shown) {
      if (slot.unwritten.emplace_back(with_items(set.find(wanted.name)))) continue;
      throw Failure("{}: has no column '{}'", slot.documents->source, wanted.name);
    }
    slot.tokens = set.root->get().unit_count();
    slot.output.clear();
    if (is_huge(*slot.documents)) return;
    output.writer().write(*slot.documents, transformed(slot.unwritten, &SealedLayer::get),
                          slot.output);
    slot.unwritten.clear();
  };
  steps.work = [&](std::size_t index) {
    blaming_longest(*slots[index].documents, [&] { label(slots[index]); });
  };
  steps.write = [&](std::size_t index) {
    constexpr std::uint64_t whole = 100;
    Slot& slot = slots[index];
    if (is_huge(*slot.documents)) {
      blaming_longest(*slot.documents, [&] {
        output.write(*slot.documents, transformed(slot.unwritten, &SealedLayer::get));
      });
      slot.unwritten.clear();
      slot.documents.reset();
    } else {
      output(slot.output);
    }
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
