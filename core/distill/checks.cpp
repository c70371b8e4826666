#include "core/distill/checks.hpp"

#include <unordered_set>

#include "core/eval/tag_sets.hpp"

namespace tagline::core::distill {
namespace {

// The share of the words that are spelt as one of the labels.
double share_of_labels(std::span<const LayerPtr> batches, Layer labels) {
  std::unordered_set<std::uint64_t> names;
  for (const auto unit : labels.view().units()) names.insert(labels.hash(unit));
  double found = 0;
  double all = 1;
  for (const LayerPtr& batch : batches) {
    const Layer words = batch->get();
    for (const auto unit : words.view().units()) found += names.contains(words.hash(unit)) ? 1 : 0;
    all += words.view().unit_count();
  }
  return found / all;
}

}  // namespace

// A tagger's dictionary has all its labels, and a few sentences with spans in them show those of
// any other stage.
void check_tag_sets(const Teacher& teacher, const std::vector<Subject>& subjects,
                    const Corpora& corpora) {
  constexpr std::uint32_t sample_size = 100;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Dataset& train = corpora.at(subjects[i].gold.data).splits.at(Split::train);
    const std::uint32_t step = train.view().sequences().size() / sample_size + 1;
    std::vector<std::uint32_t> spread;
    for (std::uint32_t at = 0; at < train.view().sequences().size(); at += step)
      spread.push_back(at);
    const LayerPtr labels = teacher.label(Dataset(train, spread).columns())[i];
    const Layer gold = train.columns().find(subjects[i].gold.column)->get();
    if (is_other_tag_set(gold, labels->get())) {
      throw Failure(
          "the teacher's '{}' ({}) has another tag set than the column '{}' ({}); map one to the "
          "other with 'relabel'",
          subjects[i].teacher_layer, some_labels(labels->get()), subjects[i].gold.column,
          some_labels(gold));
    }
  }
}

// A file of columns has no ending of its own, and would be learnt as prose.
void check_is_text(const Pool& pool, const Names& paths, const std::vector<Subject>& subjects,
                   const Corpora& corpora) {
  for (const Subject& subject : subjects) {
    const Dataset& train = corpora.at(subject.gold.data).splits.at(Split::train);
    const Layer labels = train.columns().find(subject.gold.column)->get();
    const double share = share_of_labels(pool.words(), labels);
    if (share < 0.1 + 2 * share_of_labels({&train.words(), 1}, labels)) continue;
    throw Failure(
        "{}: {:.0f}% of its words are labels of '{}', but --text takes text; for a file of "
        "columns, use 'tagline convert FILE --columns word --to lines'",
        join(paths), 100 * share, subject.gold.column);
  }
}

}  // namespace tagline::core::distill
