#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/data/data_spec.hpp"
#include "core/host/hosted_stage.hpp"

namespace tagline::core {

// Tokenizes documents if they are raw text, and moves their columns out as layers.
LayerSet take_columns(Documents& documents, const HostedStage* tokenizer, StageScratch& scratch,
                      const Context& context);

// For each sentence, a hash of its `normal` words: the same sentence has the same one in any
// corpus. Where words are blank, the attributes among `columns` stand in for them.
std::vector<std::uint64_t> hash_sentences(Layer normal, const LayerSet& columns = {});

// The files of one split, read whole.
class Dataset {
 public:
  // What `relabel` changed.
  struct Relabelled {
    std::string column;
    std::string from;
    std::string to;
    std::uint64_t count = 0;
    std::string first_place;
  };

  // Loads `word`, the columns `needed` and those that stand for layers.
  Dataset(const DataSpec& spec, const std::vector<DataFile>& files, const Names& needed,
          const HostedStage* tokenizer, const Context& context);
  // Some sentences of another, in the order given.
  Dataset(const Dataset& whole, std::span<const std::uint32_t> sentences);
  // Adds tokenized documents to one that was read from files. Any column that they lack is dropped.
  void append(Documents documents, const HostedStage* tokenizer, const Context& context);
  std::size_t appended() const { return appended_; }  // in sentences
  // Less the sentences whose hashes are among these, which are sorted.
  Dataset without(std::span<const std::uint64_t> hashes) const;

  // Gold, and `word` as written.
  const LayerSet& columns() const { return columns_; }
  // The words as stages see them.
  const LayerPtr& words() const { return words_; }
  // Whether any of it came as text, which the tokenizer split.
  bool was_raw() const { return was_raw_; }
  View view() const { return columns_.root->get(); }
  // The layers that its columns stand for, so that no stage need write them.
  LayerSet provided() const;
  // What stages may see: those, the words, and the columns among `inputs`.
  LayerSet inputs(const Names& inputs) const;

  std::vector<std::uint64_t> sentence_hashes() const {
    return hash_sentences(words_->get(), columns_);
  }
  // For each sentence; empty if all are 1.
  std::vector<float> sentence_weights() const;
  // The part that a token is in, and its number there.
  std::pair<const Documents*, std::uint32_t> origin_of(std::uint32_t token) const;
  // Some tokens of one sentence, with a space wherever the text has a gap.
  std::string text_of(Range tokens) const;
  // "train.txt:12"
  std::string place_of(std::uint32_t token) const;
  const std::vector<Relabelled>& relabelled() const { return relabelled_; }
  const SkippedLines& skipped() const { return skipped_; }
  // The files as they were read, less their columns.
  const std::vector<Documents>& parts() const { return *parts_; }

 private:
  void relabel(const DataSpec& spec);
  void normalise(const HostedStage* tokenizer, StageScratch& scratch, const Context& context);

  std::shared_ptr<std::vector<Documents>> parts_ = std::make_shared<std::vector<Documents>>();
  std::vector<std::uint32_t> part_starts_;  // in tokens
  std::vector<std::uint32_t> origins_;      // in a subset, each token's number in the files
  std::size_t appended_ = 0;
  LayerSet columns_;
  LayerPtr words_;
  std::map<std::string, std::string> provides_;
  std::vector<Relabelled> relabelled_;
  SkippedLines skipped_;
  bool was_raw_ = false;
};

// One entry of a pipeline's `data`, read.
struct Corpus {
  DataSpec spec;
  Names gold_columns;   // those that are learnt or compared
  Names empty_columns;  // those of them that the training split leaves empty
  std::map<Split, Dataset> splits;
};
using Corpora = std::map<std::string, Corpus>;

}  // namespace tagline::core
