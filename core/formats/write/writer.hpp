#pragma once

#include <memory>
#include <span>
#include <string>
#include <tagline/labels/tags.hpp>
#include <vector>

#include "core/formats/documents.hpp"
#include "core/formats/format.hpp"

namespace tagline::core {

struct ShownLayer {
  std::string name;
  Kind kind = Kind::labels;
};

struct WriteOptions {
  Format format = Format::conll;
  std::vector<ShownLayer> layers;                // in order; `word` is the word as written
  labels::Scheme scheme = labels::Scheme::iob2;  // for spans, where they are written as tags
  bool colour = false;
  Names ranked_tags;  // n-best lists of span tags, to be rewritten in `scheme` as spans are
};

class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  // Whether the format shows scores, which cost time to work out.
  virtual bool shows_scores() const { return false; }
  virtual std::string header() const { return {}; }
  virtual std::string footer() const { return {}; }
  // Appends one batch; `layers` follow WriteOptions::layers. Called from many threads at once, and
  // the bytes never depend on where batches end.
  virtual void write(const Documents& documents, std::span<const Layer> layers,
                     std::string& out) const = 0;
};

// Fails at once if the format cannot show these layers.
std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn);

}  // namespace tagline::core
