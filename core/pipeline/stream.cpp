#include "core/pipeline/stream.hpp"

#include <optional>
#include <utility>

namespace tagline::core {

namespace {

std::vector<LayerPtr> find_layers(const std::vector<ShownLayer>& shown, const Documents& documents,
                                  const LayerSet& set) {
  return transformed(shown, [&](const ShownLayer& wanted) {
    if (LayerPtr layer = with_items(set.find(wanted.name))) return layer;
    throw Failure("{}: has no column '{}'", documents.source, wanted.name);
  });
}

}  // namespace

void write_layers(const Writer& writer, const std::vector<ShownLayer>& shown,
                  const Documents& documents, const LayerSet& set, std::string& out) {
  const std::vector<LayerPtr> layers = find_layers(shown, documents, set);
  writer.write(documents, transformed(layers, &SealedLayer::get), out);
}

void for_each_batch(Reader& reader, std::string_view task, const Context& context,
                    const BatchStep& work, const BatchStep& finish) {
  struct Slot {
    std::optional<Documents> documents;
    std::optional<double> share_read;
  };
  std::vector<Slot> slots(slot_count(context));
  std::uint64_t tokens = 0;
  bool is_finished = false;
  bool may_wait = true;

  Workers::Steps steps;
  steps.read = [&](std::size_t slot) {
    // Rather than wait for input with batches in flight, drain them: their output, or their
    // failure, must not depend on more input coming.
    if (!std::exchange(may_wait, false) && reader.would_wait()) return false;
    slots[slot] = {reader.next(), reader.share_read()};
    is_finished = !slots[slot].documents;
    return !is_finished;
  };
  steps.work = [&](std::size_t slot) {
    blaming_longest(*slots[slot].documents, [&] { work(slot, *slots[slot].documents); });
  };
  steps.write = [&](std::size_t index) {
    constexpr std::uint64_t whole = 100;
    Slot& slot = slots[index];
    blaming_longest(*slot.documents, [&] { finish(index, *slot.documents); });
    tokens += slot.documents->tokens.size();
    if (is_huge(*slot.documents)) slot.documents.reset();
    context.progress({task, static_cast<std::uint64_t>(slot.share_read.value_or(0) * whole),
                      slot.share_read ? whole : 0, "tokens", static_cast<double>(tokens)});
  };
  while (!is_finished) {
    may_wait = true;
    context.workers().run_in_order(slots.size(), steps);
  }
}

void stream(Reader& reader, const Process& process, const std::vector<ShownLayer>& shown,
            BatchJoiner& output, const Context& context) {
  struct Slot {
    std::string output;
    std::vector<LayerPtr> unwritten;  // of a huge batch, which is written in pieces in its turn
  };
  std::vector<Slot> slots(slot_count(context));
  const auto label = [&](std::size_t index, Documents& documents) {
    Slot& slot = slots[index];
    slot.unwritten = find_layers(shown, documents, process(documents));
    slot.output.clear();
    if (is_huge(documents)) return;
    output.writer().write(documents, transformed(slot.unwritten, &SealedLayer::get), slot.output);
    slot.unwritten.clear();
  };
  const auto write = [&](std::size_t index, Documents& documents) {
    Slot& slot = slots[index];
    if (!is_huge(documents)) return output(slot.output);
    output.write(documents, transformed(slot.unwritten, &SealedLayer::get));
    slot.unwritten.clear();
  };
  for_each_batch(reader, "labelling", context, label, write);
}

}  // namespace tagline::core
