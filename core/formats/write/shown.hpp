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

// The shortest decimal that reads back as the same float.
void append_number(float value, std::string& out);

// A writer that tells once, whichever thread meets it, of each kind of thing it has to drop.
class FormatWriter : public Writer {
 public:
  enum class Loss : std::uint8_t { overlaps, other_units, characters, layer, alternatives };

  FormatWriter(WriteOptions options, Warn warn);

  const WriteOptions& options() const { return options_; }
  const std::string& layer_name(std::size_t layer) const { return options_.layers[layer].name; }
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
