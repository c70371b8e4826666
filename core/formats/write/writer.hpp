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
  Names predicted;    // the layers that stages write, rather than the input
  bool extends_table = false;  // csv: adds columns to the rows of Documents::verbatim
  bool hides_mentions = true;  // redacted: also the other mentions of what was found
  std::string encoding = "UTF-8";
};

using EmitBytes = std::function<void(std::string_view)>;

// Sends on what a writer has so far, if that is much, but for the last byte, which the writer may
// yet take back. Without `emit`, everything stays.
struct Spill {
  std::string* out;
  EmitBytes emit;

  void operator()() const {
    constexpr std::size_t much = 1 << 20;
    if (out->size() < much || !emit) return;
    emit({out->data(), out->size() - 1});
    out->erase(0, out->size() - 1);
  }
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
  void write(const Documents& documents, std::span<const Layer> layers, std::string& out,
             const EmitBytes& emit = {}) const {
    append(documents, layers, out, {&out, emit});
  }
  // Called before each of several files, when no batch is being written.
  virtual void begin_file(bool /*is_last*/) {}

  // Does the work of `write`. Calls `spill` now and then, so that a huge document's output is never
  // held whole.
  virtual void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
                      const Spill& spill) const = 0;
};

// Sends one writer's batches on, in order, with its separator between them.
class BatchJoiner {
 public:
  BatchJoiner(const Writer& writer, EmitBytes emit)
      : writer_(&writer), separator_(writer.separator()), emit_(std::move(emit)) {}

  const Writer& writer() const { return *writer_; }
  // Writes a batch and sends it on, piece by piece.
  void write(const Documents& documents, std::span<const Layer> layers);
  // For one that is already written.
  void operator()(std::string_view batch) {
    if (!batch.empty() && std::exchange(has_begun_, true) && !separator_.empty()) emit_(separator_);
    emit_(batch);
  }

 private:
  const Writer* writer_;
  std::string_view separator_;
  EmitBytes emit_;
  bool has_begun_ = false;
};

// Fails at once if the format cannot show these layers.
std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn);

}  // namespace tagline::core
