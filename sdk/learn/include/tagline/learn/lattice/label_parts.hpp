// A large label set, with each label a sum of parts: `Case=Nom|Number=Plur` of two features, and
// `B-PER` of a place and a type. A model then has a column of weights for each part, and what it
// learns of one label holds for all that share a part with it (Müller, Schmid and Schütze 2013).
#pragma once

#include <span>
#include <string>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/lattice/label_set.hpp>
#include <vector>

namespace tagline::learn {

class LabelParts {
 public:
  // No two labels get the same parts. Those of `earlier`, whose labels are the first of `labels`,
  // come first and keep their numbers.
  LabelParts(const LabelSet& labels, const Gold& gold, const LabelParts* earlier = nullptr);
  LabelParts(BlobReader& blob, std::uint32_t label_count);
  void save(BlobWriter& blob) const;

  std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
  const std::string& name(std::uint32_t part) const { return names_[part]; }
  std::span<const std::uint32_t> of(Label label) const { return lists_[label]; }
  // For each unit, the parts of its label; none where that is not known.
  RowLists of_units(const Gold& gold) const;

  // by_label[t][y] = the sum of by_part[t] over y's parts. `by_label` has a column for each label,
  // and gets as many rows. `sums` is working memory.
  void add_up(const Matrix& by_part, Matrix& by_label, std::vector<float>& sums) const;

 private:
  // Labels that begin with the same parts share the sum of those, in a trie. Sum 0 is of no parts,
  // and sum i + 1 is that of branches_[i].
  struct Branch {
    std::uint32_t sum;
    std::uint32_t part;
  };
  void build_trie();

  std::vector<std::string> names_;
  RowLists lists_;  // for each label
  std::vector<Branch> branches_;
  std::vector<Branch> leaves_;  // for each label
};

}  // namespace tagline::learn
