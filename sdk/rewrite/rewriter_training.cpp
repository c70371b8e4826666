#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tagline/rewrite/rewriter.hpp>
#include <tagline/text/unicode.hpp>
#include <tuple>

namespace tagline::rewrite {
namespace {

// Where dotless i is a letter, it is the small form of I.
bool is_turkic(std::span<const Example> examples) {
  const auto has_dotless_i = [](const Example& each) {
    return each.given.word.find("ı") != std::string_view::npos;
  };
  return std::ranges::count_if(examples, has_dotless_i) * 50 > std::ssize(examples);
}

}  // namespace

// Builds a Rewriter's tables in memory, and then trains its ranker with them.
class Rewriter::Trainer {
 public:
  explicit Trainer(std::span<const Example> examples) {
    model_.is_turkic_ = is_turkic(examples);
    // The edit that changes nothing is always there.
    space_.word.read({}, false);
    number_of(Edit::replacing(space_.word, {}));
    for (const Example& example : examples) add(example);
    sort_edits();
    merge_entries();
    std::vector<Count> counts;
    counts.reserve(counts_.size());
    for (const auto& [key, count] : counts_) counts.push_back({key, count});
    count_slots_ = HashTable<Count>::build(counts, 2 * counts.size() + 1);
    model_.counts_ = HashTable<Count>(count_slots_);
  }

  void save(const Training& training, BlobWriter& blob) {
    blob.value<std::uint8_t>(model_.is_turkic_ ? 1 : 0);
    blob.array(stored_edits_);
    blob.array(entries_);
    blob.array(count_slots_);
    blob.texts(added_);
    learn::Ranker::Trainer ranker;
    for (const Analysis& analysis : analyses_) teach(analysis, ranker);
    ranker.train(training, blob);
  }

 private:
  struct Analysis {
    const Example* example;
    Entry entry;
  };
  struct FoundEdit {
    StoredEdit stored;
    std::string prefix;  // that it adds
    std::string suffix;
    std::set<std::uint64_t> words;
  };

  static auto identity_of(const Entry& entry) {
    return std::tuple(entry.word, entry.tag, entry.shape, entry.edit, entry.casing);
  }

  std::uint32_t number_of(const Edit& edit) {
    return edit_numbers_.number(edit.key(), [&] {
      found_.push_back({{edit.prefix.removed, edit.suffix.removed, 0,
                         static_cast<std::uint16_t>(edit.prefix.removed_size),
                         static_cast<std::uint16_t>(edit.suffix.removed_size)},
                        std::string(edit.prefix.added),
                        std::string(edit.suffix.added)});
    });
  }

  void add(const Example& example) {
    Word& word = space_.word;
    word.read(example.given.word, model_.is_turkic_);
    result_.read(example.result, model_.is_turkic_);
    if (std::min(word.size(), result_.size()) == 0 ||
        std::max(word.size(), result_.size()) > max_word_size)
      return;
    Edit edit = Edit::between(word, result_);
    const auto* casing = std::ranges::find_if(all_casings, [&](Casing each) {
      apply(edit, each, word, space_.result, space_.buffer);
      return space_.result == example.result;
    });
    const bool is_regular = casing != all_casings.end();
    if (!is_regular) edit = Edit::replacing(word, example.result);
    const Entry entry{text::hash(word.lower()),
                      static_cast<std::uint32_t>(example.given.tag),
                      static_cast<std::uint32_t>(example.given.coarse_tag),
                      number_of(edit),
                      1,
                      is_regular ? *casing : Casing::lower,
                      shape_of(word)};
    if (edit.suffix.removed_size < word.size()) found_[entry.edit].words.insert(entry.word);
    analyses_.push_back({&example, entry});
    keys_of_result(result_.lower(), example.result, example.given.coarse_tag, keys_);
    for (const std::uint64_t key : keys_) ++counts_[key];
  }

  void sort_edits() {
    std::vector<std::uint32_t> order;
    for (FoundEdit& edit : found_) {
      edit.stored.words = static_cast<std::uint32_t>(edit.words.size());
      order.push_back(static_cast<std::uint32_t>(order.size()));
    }
    std::ranges::stable_sort(order, {}, [&](std::uint32_t number) {
      return std::pair(found_[number].stored.suffix, ~found_[number].stored.words);
    });
    std::vector<std::uint32_t> places(order.size());
    for (const auto number : order) {
      places[number] = static_cast<std::uint32_t>(stored_edits_.size());
      stored_edits_.push_back(found_[number].stored);
      added_.insert(added_.end(), {found_[number].prefix, found_[number].suffix});
    }
    for (Analysis& analysis : analyses_) analysis.entry.edit = places[analysis.entry.edit];
    model_.stored_edits_ = stored_edits_;
    model_.set_edits(added_);
  }

  void merge_entries() {
    std::vector<Entry> all;
    all.reserve(analyses_.size());
    for (const Analysis& analysis : analyses_) all.push_back(analysis.entry);
    std::ranges::stable_sort(all, {}, identity_of);
    for (const Entry& entry : all) {
      if (entries_.empty() || identity_of(entries_.back()) != identity_of(entry)) {
        entries_.push_back(entry);
      } else if (entries_.back().count < std::numeric_limits<std::uint16_t>::max()) {
        ++entries_.back().count;
      }
    }
    model_.entries_ = entries_;
  }

  void teach(const Analysis& analysis, learn::Ranker::Trainer& ranker) {
    const Example& example = *analysis.example;
    space_.word.read(example.given.word, model_.is_turkic_);
    Query query{example.given, model_.entries_of(space_.word), analysis.entry.shape};
    query.own = &*std::ranges::find(query.entries, identity_of(analysis.entry), identity_of);
    const Settled known = settled(query);
    if (known.casing) return;
    result_.read(example.result, model_.is_turkic_);
    keys_of_result(result_.lower(), example.result, example.given.coarse_tag, keys_);
    query.own_keys = keys_;

    const auto teach_choice = [&](std::string_view right) {
      const auto found = std::ranges::find(space_.results, text::hash(right));
      if (found != space_.results.end()) ranker.add(space_.choice, found - space_.results.begin());
    };
    if (!known.edit) {
      model_.offer_edits(query, space_);
      teach_choice(result_.lower());
    }
    if (model_.stored_edits_[analysis.entry.edit].words == 0) return;
    model_.offer_casings(query, analysis.entry.edit, space_);
    teach_choice(example.result);
  }

  Rewriter model_;
  Workspace space_;
  Word result_;
  std::vector<std::uint64_t> keys_;
  std::vector<Analysis> analyses_;
  learn::KeyTable edit_numbers_;
  std::vector<FoundEdit> found_;
  std::map<std::uint64_t, std::uint32_t> counts_;

  // What the model points into.
  std::vector<StoredEdit> stored_edits_;
  std::vector<std::string_view> added_;
  std::vector<Entry> entries_;
  std::vector<Count> count_slots_;
};

void Rewriter::train(std::span<const Example> examples, const Training& training,
                     BlobWriter& blob) {
  Trainer(examples).save(training, blob);
}

}  // namespace tagline::rewrite
