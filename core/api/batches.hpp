// The caller's documents, checked and gathered into batches.
#pragma once

#include <span>
#include <tagline/runner.hpp>

#include "core/formats/write/writer.hpp"

namespace tagline::runner {

// Some labelled documents, each of which keeps all of them alive.
struct Document::Batch {
  core::Documents documents;
  core::LayerSet layers;
  std::shared_ptr<const std::vector<core::ShownLayer>> shown;
};

// Consecutive documents that fill a batch each.
std::vector<Indices> split_into_batches(std::span<const std::string> texts);
std::vector<Indices> split_into_batches(std::span<const Tokenized> documents);

// Messages number the documents from `first` + 1.
core::Documents read_batch(std::span<const std::string> texts, std::uint64_t first,
                           const core::Names& inputs);
core::Documents read_batch(std::span<const Tokenized> documents, std::uint64_t first,
                           const core::Names& inputs);

}  // namespace tagline::runner
