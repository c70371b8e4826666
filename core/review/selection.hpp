// The sentences of a stream that are most worth annotating, in memory that grows only with their
// number. Whenever there are too many candidates, they are ranked, and only the best are kept.
#pragma once

#include <deque>
#include <unordered_set>

#include "core/batch/gather.hpp"
#include "core/model/model.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/review/ranking.hpp"

namespace tagline::core {

class Selection {
 public:
  // Each sentence is a document, the best first; its `meta` and `first_lines` say where it was.
  struct Chosen {
    Documents documents;
    LayerSet layers;
  };

  // The chosen sentences will have `layers`. Fails if the model gives no scores.
  Selection(const Model& model, Names layers, std::uint32_t count, const Context& context);

  // Any thread may call this. The batches are then added in order.
  LayerSet label(Documents& documents) const { return labeller_.label(documents); }
  // Passes over copies, and the sentences that the model learnt from.
  void add(const Documents& documents, const LayerSet& labelled);
  Chosen take();

 private:
  struct Candidate {
    Slice slice;
    std::uint64_t hash;
    std::vector<Doubt> doubts;
    std::string file;
    std::uint64_t line;
    std::string id;  // its record's, as a member of JSON and a comma
    std::string text;
    std::vector<Range> tokens;  // these three count from the sentence's start
    std::vector<Range> multiword_tokens;
    std::map<std::uint32_t, std::string> respelt_words;
  };

  bool is_learnt(std::uint64_t hash) const;
  static void copy_text(const Documents& documents, std::uint32_t document, Candidate& candidate);
  void keep_best(std::size_t count);
  void let_batches_go();

  Names layers_;
  Names guesses_;  // whose scores show the doubts
  std::size_t count_;
  Labeller labeller_;
  std::vector<std::span<const std::uint64_t>> learnt_;
  std::deque<LayerSet> sets_;  // that the candidates' slices are of
  std::vector<Candidate> candidates_;
  std::unordered_set<std::uint64_t> hashes_;  // of the candidates
  float bar_ = -1;                            // the least worth among those last kept
};

}  // namespace tagline::core
