#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <tagline/labels/joint.hpp>
#include <tagline/learn/lattice/label_parts.hpp>

namespace tagline::learn {
namespace {

// Parts that several labels have, the commonest first.
constexpr std::size_t max_shared_parts = 160;
// The commonest labels are also parts of their own, so that a word may be genitive singular or
// nominative plural without being genitive plural.
constexpr std::size_t max_whole_labels = 64;

using Strings = std::vector<std::string>;

// "NN|UTR|SIN", "subst:sg:nom", "V;PST" or "person/artist", each piece with `prefix` before it.
void add_pieces(std::string_view prefix, std::string_view text, Strings& parts) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of("|;:+/", begin + 1), text.size());
    parts.push_back(std::string(prefix).append(text.substr(begin, end - begin)));
    begin = end + 1;
  }
}

// The last is the whole label.
Strings parts_of_label(const LabelSet& labels, Label label) {
  const labels::Tag tag = labels.tag(label);
  const std::string_view name = labels.name(label);
  Strings parts;
  if (labels.has_spans() && tag.position != labels::Position::outside) {
    parts.push_back(labels::spell(tag.position, "*", labels.scheme()));
    parts.push_back("*-" + labels.types()[tag.type]);
    add_pieces("*-", labels.types()[tag.type], parts);
  } else if (labels::is_joint(name)) {
    labels::for_each_column(name, [&](std::string_view column, std::string_view value) {
      const std::string prefix = std::string(column) + '=';
      add_pieces(prefix, value, parts);
      parts.push_back(prefix + std::string(value));
    });
  } else {
    add_pieces("", name, parts);
  }
  std::erase(parts, name);
  std::ranges::sort(parts);
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  parts.emplace_back(name);
  return parts;
}

// The `most` names with the highest counts.
void add_commonest(const std::map<std::string_view, std::size_t>& counts, std::size_t most,
                   std::set<std::string_view>& chosen) {
  std::vector<std::pair<std::string_view, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.second; });
  ranked.resize(std::min(ranked.size(), most));
  for (const auto& [name, count] : ranked) chosen.insert(name);
}

}  // namespace

LabelParts::LabelParts(const LabelSet& labels, const Gold& gold, const LabelParts* earlier) {
  if (earlier != nullptr) *this = *earlier;
  const auto first_new = static_cast<Label>(lists_.size());
  std::vector<std::size_t> counts(labels.size());
  for (const Label label : gold[gold.view().units()]) {
    if (label != no_label) ++counts[label];
  }
  std::vector<Strings> offered;
  offered.reserve(labels.size());
  for (Label label = 0; label < labels.size(); ++label)
    offered.push_back(parts_of_label(labels, label));

  std::map<std::string_view, std::size_t> users;
  std::map<std::string_view, std::size_t> shared;
  std::map<std::string_view, std::size_t> whole;
  for (Label label = first_new; label < labels.size(); ++label) {
    for (const std::string& part : offered[label]) {
      ++users[part];
      shared[part] += counts[label];
    }
    whole[labels.name(label)] = counts[label];
  }
  std::erase_if(shared, [&](const auto& part) { return users[part.first] < 2; });
  std::set<std::string_view> chosen;
  add_commonest(shared, max_shared_parts, chosen);
  add_commonest(whole, max_whole_labels, chosen);

  std::map<std::string, std::uint32_t, std::less<>> numbers;
  for (std::uint32_t part = 0; part < size(); ++part) numbers.emplace(names_[part], part);
  const auto number_of = [&](const std::string& name) {
    const auto [entry, is_new] = numbers.try_emplace(name, size());
    if (is_new) names_.push_back(name);
    return entry->second;
  };
  std::set<std::set<std::uint32_t>> taken{{}};
  for (Label label = 0; label < first_new; ++label)
    taken.emplace(of(label).begin(), of(label).end());
  for (Label label = first_new; label < labels.size(); ++label) {
    std::set<std::uint32_t> own;
    for (const std::string& part : offered[label]) {
      if (chosen.contains(part) || numbers.contains(part)) own.insert(number_of(part));
    }
    if (taken.contains(own)) {
      own.insert(size());
      names_.push_back(labels.name(label));
    }
    for (const auto part : *taken.insert(own).first) lists_.add(part, 1);
    lists_.end_list();
  }
  build_trie();
}

LabelParts::LabelParts(BlobReader& blob, std::uint32_t label_count) {
  for (const auto name : blob.texts()) names_.emplace_back(name);
  const auto sizes = blob.array<std::uint32_t>();
  auto parts = blob.array<std::uint32_t>();
  BlobReader::require(sizes.size() == label_count);
  for (const auto count : sizes) {
    BlobReader::require(count > 0 && count <= parts.size());
    for (const auto part : parts.first(count)) {
      BlobReader::require(part < size());
      lists_.add(part, 1);
    }
    lists_.end_list();
    parts = parts.subspan(count);
  }
  build_trie();
}

void LabelParts::save(BlobWriter& blob) const {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(lists_.size());
  for (Label label = 0; label < lists_.size(); ++label)
    sizes.push_back(static_cast<std::uint32_t>(of(label).size()));
  blob.texts(names_);
  blob.array(sizes);
  blob.array(lists_.rows);
}

RowLists LabelParts::of_units(const Gold& gold) const {
  RowLists lists;
  for (const Label label : gold[gold.view().units()]) {
    for (const auto part : label != no_label ? of(label) : std::span<const std::uint32_t>())
      lists.add(part, 1);
    lists.end_list();
  }
  return lists;
}

// Level by level, so that no sum waits for the one just before it.
void LabelParts::build_trie() {
  std::vector<std::size_t> users(size());
  for (const auto part : lists_.rows) ++users[part];
  std::vector<std::vector<std::uint32_t>> paths;
  for (Label label = 0; label < lists_.size(); ++label) {
    auto& path = paths.emplace_back(of(label).begin(), of(label).end());
    std::ranges::stable_sort(path, std::greater(), [&](auto part) { return users[part]; });
  }
  branches_.clear();
  leaves_.assign(paths.size(), {});
  std::vector<Label> unfinished(paths.size());
  std::iota(unfinished.begin(), unfinished.end(), 0);
  for (std::size_t depth = 0; !unfinished.empty(); ++depth) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> sums;
    for (const Label label : unfinished) leaves_[label].part = paths[label][depth];
    std::erase_if(unfinished, [&](Label label) { return paths[label].size() == depth + 1; });
    for (const Label label : unfinished) {
      Branch& leaf = leaves_[label];
      const auto [entry, is_new] = sums.try_emplace({leaf.sum, leaf.part}, branches_.size() + 1);
      if (is_new) branches_.push_back(leaf);
      leaf.sum = entry->second;
    }
  }
}

// A few rows at a time, transposed, so that each addition is one of vectors.
void LabelParts::add_up(const Matrix& by_part, Matrix& by_label, std::vector<float>& sums) const {
  constexpr std::size_t lanes = 4;
  using Lanes = std::array<float, lanes>;
  const std::size_t rows = by_part.rows();
  by_label.resize(rows);
  sums.resize(lanes * (size() + branches_.size() + 1));
  float* const of_parts = sums.data();
  float* const of_branches = of_parts + lanes * size();
  std::fill_n(of_branches, lanes, 0);
  const auto sum_of = [&](Branch branch) {
    Lanes sum;
    for (std::size_t i = 0; i < lanes; ++i)
      sum[i] = of_branches[lanes * branch.sum + i] + of_parts[lanes * branch.part + i];
    return sum;
  };
  for (std::size_t first = 0; first < rows; first += lanes) {
    std::array<float*, lanes> out{};
    for (std::size_t i = 0; i < lanes; ++i) {
      const std::size_t row = std::min(first + i, rows - 1);
      out[i] = by_label.data(row);
      const std::span<const float> scores = by_part[row];
      for (std::size_t part = 0; part < scores.size(); ++part)
        of_parts[lanes * part + i] = scores[part];
    }
    float* next = of_branches;
    for (const Branch branch : branches_)
      std::memcpy(next += lanes, sum_of(branch).data(), sizeof(Lanes));
    for (const Branch leaf : leaves_) {
      const Lanes sum = sum_of(leaf);
      for (std::size_t i = 0; i < lanes; ++i) *out[i]++ = sum[i];
    }
  }
}

}  // namespace tagline::learn
