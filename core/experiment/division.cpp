#include "core/experiment/division.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>
#include <unordered_map>
#include <unordered_set>

#include "core/experiment/stage_cache.hpp"

namespace tagline::core::experiment {
namespace {

// With fewer, folds of whole documents would be too uneven, and a curve's steps too coarse.
constexpr std::size_t documents_a_fold = 5;
constexpr std::size_t documents_a_curve = 50;
constexpr std::uint32_t held_out_folds = 10;

Sentences all_sentences(const Dataset& dataset) {
  Sentences all(dataset.view().sequences().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

TestSet select(const Dataset& split, Sentences sentences) {
  auto dataset = std::make_shared<const Dataset>(split, sentences);
  return {std::move(dataset), fingerprint_of(split.columns().find("word")), std::move(sentences)};
}

TestSet hold_out(Corpus& corpus, std::uint32_t folds, std::uint32_t fold, std::uint64_t seed) {
  Dataset& train = corpus.splits.at(Split::train);
  const auto groups =
      shuffled_groups(train.view(), train.sentence_hashes(), documents_a_fold * folds, seed);
  if (groups.size() < folds) {
    throw corpus.spec.place.failure(
        "data '{}' has {} distinct training sentences, too few to hold out one part in {}",
        corpus.spec.name, groups.size(), folds);
  }
  TestSet test = select(train, deal(groups, folds)[fold]);
  Sentences rest;
  std::ranges::set_difference(all_sentences(train), test.sentences, std::back_inserter(rest));
  train = Dataset(train, rest);
  return test;
}

TestSet use_split(const Corpus& corpus, Split split, bool drops_leaked) {
  const Dataset& dataset = corpus.splits.at(split);
  Sentences sentences = all_sentences(dataset);
  if (drops_leaked && corpus.spec.has(Split::train)) {
    const auto learnt = corpus.splits.at(Split::train).sentence_hashes();
    const std::unordered_set leaked(learnt.begin(), learnt.end());
    const auto hashes = dataset.sentence_hashes();
    std::erase_if(sentences, [&](std::uint32_t each) { return leaked.contains(hashes[each]); });
  }
  if (sentences.empty()) {
    throw corpus.spec.place.failure("the {} split of data '{}' has no sentences to score",
                                    name_of(split), corpus.spec.name);
  }
  return select(dataset, std::move(sentences));
}

TestSet choose_test_set(Corpus& corpus, const Division& division) {
  const DataSpec& spec = corpus.spec;
  if (division.folds == 0 && !spec.has(Split::test)) {
    throw spec.place.failure(
        "data '{}' has no test split; give it one, or cross-validate with 'folds: 10'", spec.name);
  }
  const bool needs_train = division.folds > 0 || (division.is_trial && !spec.has(Split::dev));
  if (needs_train && !spec.has(Split::train)) {
    throw spec.place.failure("data '{}' has no train split to hold sentences out of", spec.name);
  }
  if (division.folds > 0) {
    TestSet fold = hold_out(corpus, division.folds, division.fold, division.seed);
    if (!division.is_trial) return fold;
  }
  if (!division.is_trial) return use_split(corpus, Split::test, division.drops_leaked);
  if (spec.has(Split::dev)) return use_split(corpus, Split::dev, division.drops_leaked);
  return hold_out(corpus, held_out_folds, 0, division.seed);
}

}  // namespace

std::vector<Sentences> shuffled_groups(View view, std::span<const std::uint64_t> hashes,
                                       std::size_t enough, std::uint64_t seed) {
  const auto group_by = [&](bool by_document) {
    std::vector<Sentences> groups;
    std::unordered_map<std::uint64_t, std::size_t> homes;
    for (const auto document : view.documents()) {
      const std::size_t first_group = groups.size();
      for (const auto sentence : view.document(document)) {
        const std::size_t home =
            homes.try_emplace(hashes[sentence], by_document ? first_group : groups.size())
                .first->second;
        if (home == groups.size()) groups.emplace_back();
        groups[home].push_back(sentence);
      }
    }
    return groups;
  };
  std::vector<Sentences> groups = group_by(true);
  if (groups.size() < enough) groups = group_by(false);

  // The standard fixes this engine's numbers, but not what std::shuffle makes of them.
  std::mt19937_64 random(seed);
  for (std::size_t left = groups.size(); left > 1; --left) {
    groups[left - 1].swap(groups[random() % left]);
  }
  return groups;
}

std::vector<Sentences> deal(const std::vector<Sentences>& groups, std::uint32_t folds) {
  std::vector<Sentences> dealt(folds);
  for (const Sentences& group : groups) {
    Sentences& smallest = *std::ranges::min_element(dealt, {}, std::ranges::size);
    smallest.insert(smallest.end(), group.begin(), group.end());
  }
  for (Sentences& fold : dealt) std::ranges::sort(fold);
  return dealt;
}

Sentences take_share(const std::vector<Sentences>& groups, double share) {
  double total = 0;
  for (const Sentences& group : groups) total += static_cast<double>(group.size());
  Sentences taken;
  for (const Sentences& group : groups) {
    if (static_cast<double>(taken.size()) >= share * total) break;
    taken.insert(taken.end(), group.begin(), group.end());
  }
  std::ranges::sort(taken);
  return taken;
}

TestSet divide(Corpus& corpus, const Division& division) {
  TestSet test = choose_test_set(corpus, division);
  if (division.share < 1 && corpus.spec.has(Split::train)) {
    Dataset& train = corpus.splits.at(Split::train);
    const auto groups =
        shuffled_groups(train.view(), train.sentence_hashes(), documents_a_curve, division.seed);
    train = Dataset(train, take_share(groups, division.share));
  }
  return test;
}

}  // namespace tagline::core::experiment
