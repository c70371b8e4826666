// The caller's documents, checked and gathered into batches.
#pragma once

#include <span>
#include <tagline/runner.hpp>

#include "core/formats/documents.hpp"

namespace tagline::runner {

inline std::size_t bytes_in(const std::string& text) { return text.size(); }
std::size_t bytes_in(const Tokenized& document);

// Consecutive documents that fill a batch each.
std::vector<Indices> split_into_batches(const auto& documents) {
  constexpr std::size_t batch_bytes = 64 << 10;
  std::vector<Indices> batches;
  std::size_t bytes = batch_bytes;
  for (const auto i : Indices(0, documents.size())) {
    if (bytes >= batch_bytes) {
      batches.emplace_back(i, i);
      bytes = 0;
    }
    batches.back() = {batches.back().first(), i + 1};
    bytes += bytes_in(documents[i]) + 1;
  }
  return batches;
}

// Messages number the documents from `first` + 1.
core::Documents read_batch(std::span<const std::string> texts, std::uint64_t first,
                           const core::Names& inputs);
core::Documents read_batch(std::span<const Tokenized> documents, std::uint64_t first,
                           const core::Names& inputs);

}  // namespace tagline::runner
