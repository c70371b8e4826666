#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tagline/labels/tags.hpp>
#include <utility>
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
  // What goes between two batches, if neither is empty.
  virtual std::string_view separator() const { return {}; }
  virtual std::string footer() const { return {}; }
  // Appends one batch; `layers` follow WriteOptions::layers. Called from many threads at once, and
  // the bytes never depend on where batches end.
  virtual void write(const Documents& documents, std::span<const Layer> layers,
                     std::string& out) const = 0;
};

// Sends one writer's batches on, in order, with its separator between them.
class BatchJoiner {
 public:
  BatchJoiner(const Writer& writer, std::function<void(std::string_view)> emit)
      : separator_(writer.separator()), emit_(std::move(emit)) {}

  void operator()(std::string_view batch) {
    if (!batch.empty() && std::exchange(has_begun_, true) && !separator_.empty()) emit_(separator_);
    emit_(batch);
  }

 private:
  std::string_view separator_;
  std::function<void(std::string_view)> emit_;
  bool has_begun_ = false;
};

// Fails at once if the format cannot show these layers.
std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn);

}  // namespace tagline::core
