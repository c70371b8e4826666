// What the writers share: shown layers of any view, seen from the sentences of the root.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/batch/layers.hpp"
#include "core/formats/write/writer.hpp"

namespace tagline::core {

// Whether a sequence has one unit for each of these tokens of the root, in order.
bool has_root_units(View view, std::uint32_t sequence, Indices tokens);

struct ShownSpan {
  Range tokens{};  // of the root
  std::uint32_t item = 0;
  std::uint32_t rank = 0;  // of its sequence
};

// Replaces `out` with a layer's spans in some sentences: by rank, then from left to right, the
// longer first.
void collect_spans(Layer layer, Indices sentences, std::vector<ShownSpan>& out);

// Whether a layer has spans to annotate or to hide. Chunks cover nearly all of a text, so they
// count only if there are no others.
bool holds_entities(std::span<const ShownLayer> layers, std::size_t index);

// The shortest decimal that reads back as the same float.
void append_number(float value, std::string& out);

// A writer that tells once, whichever thread meets it, of each kind of thing it has to drop.
class FormatWriter : public Writer {
 public:
  enum class Loss : std::uint8_t { other_units, characters, layer, alternatives, levels };

  FormatWriter(WriteOptions options, Warn warn);

  const WriteOptions& options() const { return options_; }
  const std::string& layer_name(std::size_t layer) const { return options_.layers[layer].name; }
  // How many of the layers before this one have its name. Each shows a further level of spans.
  std::size_t level_of(std::size_t layer) const;
  // Where the input gave a layer's spans as offsets, those; else null.
  const OffsetColumn* given_spans(const Documents& documents, std::size_t layer) const;
  // A document's spans by their bytes: the given ones, or else the best. `scores` gets any scores.
  std::vector<OffsetSpan> offset_spans(const Documents& documents, std::uint32_t document,
                                       std::span<const Layer> layers, std::size_t layer,
                                       std::vector<float>* scores = nullptr) const;
  void report(Loss loss, std::size_t layer) const;
  void warn(const std::string& message) const {
    if (warn_) warn_(message);
  }

 private:
  WriteOptions options_;
  Warn warn_;
  mutable std::vector<std::atomic<unsigned>> reported_;  // for each layer, a bit for each Loss
};

}  // namespace tagline::core
