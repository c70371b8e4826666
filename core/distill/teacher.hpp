// A model that labels for a student.
#pragma once

#include <vector>

#include "core/distill/label_cache.hpp"
#include "core/distill/pool.hpp"
#include "core/model/model.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::core::distill {

// One column of gold that the teacher can stand in for.
struct Subject {
  GoldColumn gold;
  std::string student_layer;  // of labels
  std::string teacher_layer;
};

// Those of each data entry for whose every learnt column the teacher has a layer. Fails if none.
std::vector<Subject> find_subjects(const Pipeline& teacher, const Pipeline& student,
                                   const Corpora& corpora);

class Teacher {
 public:
  Teacher(const Model& model, const std::vector<Subject>& subjects, const std::string& cache,
          const Context& context);

  // A layer of labels for each subject, with spans as IOB2. `columns` has `word`.
  std::vector<LayerPtr> label(const LayerSet& columns) const;

  bool has_labelled(const Pool::Sentence& sentence) const;
  // Each is labelled alone, so that its labels are the same whatever else is chosen.
  void label_and_keep(const Pool& pool, Pool::Numbers chosen);
  // What it gave those sentences, which `view` holds.
  LayerPtr kept_labels(std::size_t subject, const Pool& pool, Pool::Numbers chosen,
                       const ViewPtr& view) const;

 private:
  Names layers_;
  std::vector<std::uint64_t> seeds_;  // of each layer's keys in the cache
  Labeller labeller_;
  LabelCache cache_;
  const Context& context_;
};

// The column `word` of documents that are already tokenized.
LayerSet words_in(Documents documents, const Context& context);

}  // namespace tagline::core::distill
