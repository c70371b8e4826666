// Learns what a word should be rewritten as, such as its lemma or the words that it contracts.
//
// A word that training always rewrote in one way under the same tag is rewritten so. For any other,
// a Ranker chooses among the edits that fit it, by their endings, the context and whether training
// had the result (Müller, Cotterell, Fraser and Schütze 2015); and then among the ways to case
// that.
#pragma once

#include <optional>
#include <span>
#include <tagline/learn/optimise/ranker.hpp>
#include <tagline/rewrite/edit.hpp>
#include <vector>

namespace tagline::rewrite {

// Between the words of a result that has several.
inline constexpr char word_separator = '\t';

struct Case {
  std::string_view word;
  std::uint64_t tag = 0;  // these three are hashes
  std::uint64_t coarse_tag = 0;
  std::span<const std::uint64_t> context;
};

struct Example {
  Case given;
  std::string_view result;
};

class Rewriter {
 public:
  // Longer words stay as they are. In code points.
  static constexpr std::uint32_t max_word_size = 100;

  // One thread's working memory, which only the Rewriter reads.
  struct Workspace {
    Word word;
    std::vector<std::uint32_t> edits;
    std::vector<std::uint64_t> results;
    learn::Choice choice;
    std::string result;
    std::string buffer;
  };

  static void train(std::span<const Example> examples, const Training& training, BlobWriter& blob);

  Rewriter() = default;
  explicit Rewriter(BlobReader& blob);

  // Not empty, unless the word is. It lasts until the workspace is used again.
  std::string_view rewrite(const Case& given, Workspace& space) const;

  std::size_t edit_count() const { return edits_.size(); }
  std::size_t entry_count() const { return entries_.size(); }

 private:
  class Trainer;

  // How training rewrote a word under one tag.
  struct Entry {
    std::uint64_t word;  // the hash, in lower case
    std::uint32_t tag;   // these two are halves of hashes
    std::uint32_t coarse_tag;
    std::uint32_t edit;
    std::uint16_t count;
    Casing casing;
    std::uint8_t shape;  // of the word's capitals
  };
  struct StoredEdit {
    std::uint64_t prefix;  // as in Edit::End
    std::uint64_t suffix;
    std::uint32_t words;  // that it served; 0 if it is for those alone
    std::uint16_t prefix_size;
    std::uint16_t suffix_size;
  };
  struct [[gnu::packed]] Count {
    std::uint64_t key = 0;
    std::uint32_t count = 0;
  };
  // While it trains, a word's own example is left out of all that it looks up, so that the ranker
  // meets what it will in new text.
  struct Query {
    const Case& given;
    std::span<const Entry> entries;
    std::uint8_t shape;
    const Entry* own = nullptr;
    std::span<const std::uint64_t> own_keys{};  // those that its result added to the counts

    std::uint32_t count_of(const Entry& entry) const {
      return entry.count - (&entry == own ? 1 : 0);
    }
  };

  // What training always did with the word under its tag; for the casing, with the same capitals
  // too.
  struct Settled {
    std::optional<std::uint32_t> edit;
    std::optional<Casing> casing;
  };

  static std::uint8_t shape_of(const Word& word);
  // Those that a result adds to the counts.
  static void keys_of_result(std::string_view lower, std::string_view cased,
                             std::uint64_t coarse_tag, std::vector<std::uint64_t>& keys);

  void set_edits(std::span<const std::string_view> added);
  std::span<const Entry> entries_of(const Word& word) const;
  std::uint32_t count_level(const Query& query, std::uint64_t key) const;
  static Settled settled(const Query& query);
  // These fill the workspace's `choice`, and `results` with each candidate's hash.
  void offer_edits(const Query& query, Workspace& space) const;
  // Returns whether the word was seen with this edit.
  static bool consult_dictionary(const Query& query, std::uint32_t number, learn::Choice& choice);
  void offer_edit(const Query& query, std::uint32_t edit, Workspace& space) const;
  void offer_casings(const Query& query, std::uint32_t edit, Workspace& space) const;

  bool is_turkic_ = false;
  std::span<const StoredEdit> stored_edits_;  // by suffix, and then the commonest first
  std::vector<Edit> edits_;
  std::span<const Entry> entries_;  // by word
  HashTable<Count> counts_;
  learn::Ranker ranker_;
};

}  // namespace tagline::rewrite
