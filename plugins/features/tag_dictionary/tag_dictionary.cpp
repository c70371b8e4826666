#include <algorithm>
#include <tagline/labels/tags.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// Since it learns from gold, the runner jackknifes it: in training a token gets the tags that its
// word has in the other folds. So a tagger meets unseen words, and tags new to a word, as often as
// it will in new text.
class TagDictionary final : public Stage, public LearnsFromGold {
 public:
  static constexpr About about{"tag-dictionary", "1.0",
                               "Gives the tags, or types of span, that a word had in training"};
  static constexpr auto options = std::tuple{WordFeature::from};
  static constexpr bool can_continue = true;

  explicit TagDictionary(const Config& config)
      : words_(config.reads(WordFeature::from)),
        shares_(config.writes(Kind::attributes, Rows::of_symbols)),
        classes_(config.writes("class", Kind::labels, Rows::of_symbols)) {}

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer words = training.batch()[words_];
    const Layer gold = training.gold();
    if (gold.kind() != Kind::labels) {
      throw Error("'learn' must name a column with one label for each token");
    }
    const labels::TagSet tag_set(gold);
    // Tags such as B and I alone have no type, so each stands for itself.
    Counts earlier;
    if (auto saved = training.previous()) earlier = Counts(*saved);
    std::vector<std::string> tags(earlier.tags.begin(), earlier.tags.end());
    std::vector<std::uint32_t> tag_of;  // for each label
    for (const Symbol label : gold.dictionary().symbols()) {
      const labels::Tag tag = tag_set[label];
      std::string name =
          tag.position == labels::Position::outside ? "O" : tag_set.types()[tag.type];
      if (name.empty()) name = gold.dictionary()[label];
      tag_of.push_back(static_cast<std::uint32_t>(std::ranges::find(tags, name) - tags.begin()));
      if (tag_of.back() == tags.size()) tags.push_back(std::move(name));
    }

    std::vector<Entry> tokens(earlier.entries.begin(), earlier.entries.end());
    for (const auto unit : gold.view().units()) {
      if (gold.text(unit) == labels::unknown_label) continue;
      tokens.push_back({words.hash(unit), tag_of[gold.label(unit)], 1});
    }
    std::ranges::sort(tokens, {},
                      [](const Entry& entry) { return std::pair(entry.word, entry.tag); });
    std::vector<Entry> entries;
    for (const auto& [word, tag, count] : tokens) {
      if (entries.empty() || entries.back().word != word || entries.back().tag != tag) {
        entries.push_back({word, tag, 0});
      }
      entries.back().count += count;
    }
    // Folds number their tags differently, but must spell a class alike.
    std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
      return a.word != b.word ? a.word < b.word : tags[a.tag] < tags[b.tag];
    });
    blob.texts(tags);
    blob.array(entries);
  }

  void load(BlobReader& blob) override {
    Counts counts(blob);
    tags_ = std::move(counts.tags);
    entries_ = counts.entries;
  }

  void run(const Batch& batch, Output& out) const override {
    const Dictionary words = batch[words_].dictionary();
    Attributes shares;
    Labels classes;
    std::string common_tags;
    for (const Symbol word : words.symbols()) {
      const std::span<const Entry> found = entries_of(words.hash(word));
      // The half keeps a word that was seen once or twice from having a tag "always".
      double total = 0.5;
      for (const Entry& entry : found) total += entry.count;
      common_tags.clear();
      for (const Entry& entry : found) {
        const double share = entry.count / total;
        shares.add(adverb_for(share), tags_[entry.tag]);
        if (share > seldom) common_tags.append(common_tags.empty() ? "" : "/") += tags_[entry.tag];
      }
      if (found.empty()) shares.add(unseen);
      shares.end_unit();
      classes.add(found.empty()         ? unseen
                  : common_tags.empty() ? "many"
                                        : std::string_view(common_tags));
    }
    if (out.wants(shares_)) out.write(shares_, shares);
    if (out.wants(classes_)) out.write(classes_, classes);
  }

 private:
  struct Entry {
    std::uint64_t word;  // its hash
    std::uint32_t tag;
    std::uint32_t count;
  };

  struct Counts {
    Counts() = default;
    explicit Counts(BlobReader& blob) : tags(blob.texts()), entries(blob.array<Entry>()) {
      BlobReader::require(std::ranges::is_sorted(entries, {}, &Entry::word));
      for (const Entry& entry : entries) BlobReader::require(entry.tag < tags.size());
    }

    std::vector<std::string_view> tags;
    std::span<const Entry> entries;
  };

  static constexpr std::string_view unseen = "unseen";
  static constexpr double seldom = 0.1;

  static std::string_view adverb_for(double share) {
    if (share > 1 - seldom) return "always=";
    if (share > 0.5) return "mostly=";
    return share > seldom ? "often=" : "seldom=";
  }

  std::span<const Entry> entries_of(std::uint64_t word) const {
    // A binary search with no branch to mispredict.
    std::size_t first = 0;
    for (std::size_t size = entries_.size(); size > 0; size /= 2) {
      first += entries_[first + size / 2].word < word ? size - size / 2 : 0;
    }
    std::size_t past = first;
    while (past < entries_.size() && entries_[past].word == word) ++past;
    return entries_.subspan(first, past - first);
  }

  Reads words_;
  Writes shares_;
  Writes classes_;
  std::vector<std::string_view> tags_;
  std::span<const Entry> entries_;  // in the order of their words
};

}  // namespace

TAGLINE_PLUGIN(TagDictionary)
