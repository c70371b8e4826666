#include <fmt/core.h>

#include <algorithm>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>

namespace {

using namespace tagline;

// The word features of Ratnaparkhi (1996). Rare words stand in for the unseen: a tagger that knows
// them only by their spelling learns what spelling says.
class RareWord final : public WordFeature, public LearnsFromText, public Inspectable {
 public:
  static constexpr About about{"rare-word", "1.0",
                               "Gives a frequent word as itself, and a rare one by its spelling"};
  static constexpr auto min_count =
      Option<int>{"min_count", "A word is rare if training has it fewer times than this", 5}
          .at_least(1);
  static constexpr auto affix_length =
      Option<int>{"affix_length", "The longest prefix and suffix, in code points", 4}.between(0,
                                                                                              16);
  static constexpr auto options = std::tuple{min_count, affix_length, feature_names_option};

  explicit RareWord(const Config& config)
      : min_count_(config[min_count]),
        length_(config[affix_length]),
        keeps_names_(config[feature_names_option]) {}

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer layer = training.batch()[words()];
    const Dictionary dictionary = layer.dictionary();
    std::vector<std::uint64_t> counts(dictionary.size());
    for (const auto unit : layer.view().units()) ++counts[layer.label(unit)];

    Census census;
    std::vector<Symbol> frequent;
    std::vector<std::uint64_t> hashes;
    for (const Symbol word : dictionary.symbols()) {
      census.tokens += counts[word];
      if (counts[word] >= min_count_) {
        frequent.push_back(word);
        hashes.push_back(dictionary.hash(word));
      } else if (counts[word] > 0) {
        ++census.rare_words;
        census.rare_tokens += counts[word];
      }
    }
    std::ranges::sort(hashes);
    std::ranges::sort(frequent, [&](Symbol a, Symbol b) {
      return counts[a] != counts[b] ? counts[a] > counts[b] : dictionary[a] < dictionary[b];
    });
    frequent.resize(std::min(frequent.size(), words_to_show));

    blob.array(hashes);
    blob.value(census);
    blob.value<std::uint64_t>(frequent.size());
    for (const Symbol word : frequent) {
      blob.text(keeps_names_ ? std::string(dictionary[word]) : hashed_name(dictionary.hash(word)));
      blob.value(counts[word]);
    }
  }

  void load(BlobReader& blob) override {
    frequent_ = blob.array<std::uint64_t>();
    BlobReader::require(std::ranges::is_sorted(frequent_));
    census_ = blob.value<Census>();
    for (auto left = blob.value<std::uint64_t>(); left > 0; --left) {
      commonest_.push_back({read_name(blob), blob.value<std::uint64_t>()});
    }
  }

  // Affixes count code points, not grapheme clusters: in Indic scripts an inflection is often a
  // vowel sign, which a cluster would tie to the last consonant of the stem.
  void describe(std::string_view word, Attributes& out) const override {
    if (std::ranges::binary_search(frequent_, text::hash(word))) return out.add("word=", word);
    for (int size = 1; size <= length_; ++size) {
      const std::string_view prefix = text::first_code_points(word, size);
      out.add("prefix=", prefix);
      out.add("suffix=", text::last_code_points(word, size));
      if (prefix.size() == word.size()) break;
    }
    const text::Categories categories(word);
    if (categories.has(text::Category::digit)) out.add("has-digit");
    if (categories.has(text::Category::uppercase)) out.add("has-uppercase");
    if (categories.has(text::Category::hyphen)) out.add("has-hyphen");
  }

  void inspect(std::uint32_t top, Report& report) const override {
    report.text(fmt::format("{} frequent words; {} rare words, which make {} of {} tokens\n",
                            frequent_.size(), census_.rare_words, census_.rare_tokens,
                            census_.tokens));
    report.number({"frequent_words"}, static_cast<double>(frequent_.size()));
    report.number({"rare_words"}, static_cast<double>(census_.rare_words));
    report.number({"rare_tokens"}, static_cast<double>(census_.rare_tokens));
    report.number({"tokens"}, static_cast<double>(census_.tokens));
    for (const auto& [word, count] :
         std::span(commonest_).first(std::min<std::size_t>(top, commonest_.size()))) {
      report.text(fmt::format("{:>10}  {}\n", count, word));
      report.number({"commonest", word}, static_cast<double>(count));
    }
  }

 private:
  struct Census {
    std::uint64_t tokens = 0;
    std::uint64_t rare_tokens = 0;
    std::uint64_t rare_words = 0;
  };
  struct WordCount {
    std::string_view word;
    std::uint64_t count;
  };

  static constexpr std::size_t words_to_show = 100;

  std::uint64_t min_count_;
  int length_;
  bool keeps_names_;
  std::span<const std::uint64_t> frequent_;  // sorted
  Census census_;
  std::vector<WordCount> commonest_;
};

}  // namespace

TAGLINE_PLUGIN(RareWord)
