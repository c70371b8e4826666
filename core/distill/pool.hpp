// The plain text that a teacher may be asked about, and how unsure the student is of it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/formats/documents.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/review/ranking.hpp"

namespace tagline::core::distill {

class Pool {
 public:
  struct Sentence {
    std::uint64_t hash;  // of its words as written
    std::uint64_t first_doubt;
    std::uint32_t batch;
    std::uint32_t number;  // in the batch
    std::uint32_t document;
    std::uint32_t tokens;
  };
  using Numbers = std::span<const std::uint32_t>;

  // Splits the files as the trained `student` does, and labels them with its `layers`.
  Pool(const Names& paths, ReadOptions reading, const Pipeline& student, const Names& layers,
       const Context& context);

  const std::vector<Sentence>& sentences() const { return sentences_; }
  std::uint64_t tokens() const { return tokens_; }
  const std::vector<LayerPtr>& words() const { return batches_; }
  std::span<const Doubt> doubts(std::uint32_t sentence) const;

  enum class Style : std::uint8_t {
    as_written,     // neighbours from one document stay in one
    each_alone,     // each is a document
    partly_folded,  // as written, but an eighth are in lower case, as people often write
  };
  // Some sentences, with the column `word`.
  Documents documents(Numbers chosen, Style style = Style::as_written) const;

 private:
  void add(const LayerSet& labelled, const Names& layers);

  std::string language_;
  std::vector<LayerPtr> batches_;
  std::vector<Sentence> sentences_;
  std::vector<Doubt> doubts_;
  std::uint64_t tokens_ = 0;
  std::uint32_t document_count_ = 0;
};

}  // namespace tagline::core::distill
