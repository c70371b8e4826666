#include "core/formats/write/mentions.hpp"

#include <tagline/hash_table.hpp>
#include <tagline/text/unicode.hpp>
#include <unordered_map>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using text::Category;

constexpr std::size_t max_name_words = 16;

// A run of letters and digits, whatever the tokenizer made of it; or one letter of a script that
// has no spaces.
struct Word {
  Range bytes{};
  std::uint64_t hash = 0;  // whatever its case
  std::uint32_t length = 0;
  bool has_capital = false;
  bool has_small = false;
  bool has_letter = false;
  bool is_in_address = false;

  bool is_lower() const { return has_small && !has_capital && !is_in_address; }
};

// Such as "m.okafor@example.org", "@okafor" and "example.org/okafor".
void mark_addresses(std::string_view text, std::vector<Word>& words) {
  const auto joins = [&](std::size_t at) {
    return std::string_view("@/_#").find(text[at]) != text.npos;
  };
  for (std::size_t first = 0, past = 0; first < words.size(); first = past) {
    bool is_address = words[first].bytes.begin > 0 && joins(words[first].bytes.begin - 1);
    for (past = first + 1; past < words.size(); ++past) {
      const std::string_view gap =
          slice(text, {words[past - 1].bytes.end, words[past].bytes.begin});
      if (gap.empty() || gap.find_first_not_of("@/_#.-:+=?&") != gap.npos) break;
      is_address = is_address || gap.find_first_of("@/_.") != gap.npos;
    }
    for (Word& word : std::span(words).subspan(first, past - first))
      word.is_in_address = is_address;
  }
}

std::vector<Word> words_in(std::string_view text) {
  std::vector<Word> words;
  bool may_go_on = false;
  for (const text::CodePoint& c : text::CodePoints(text)) {
    const bool is_letter = c.category <= Category::uncased;
    const bool is_attached =
        c.category == Category::mark || c.value == 0xAD || c.value == 0x200C || c.value == 0x200D;
    const auto begin = static_cast<std::uint32_t>(c.bytes.data() - text.data());
    const bool touches = !words.empty() && words.back().bytes.end == begin;
    if (!is_letter && c.category != Category::digit && !(is_attached && touches)) continue;
    const bool is_unspaced = c.category == Category::uncased && text::is_written_unspaced(c.value);
    if (!is_attached && (!touches || !may_go_on || is_unspaced)) words.push_back({{begin, begin}});
    if (!is_attached) may_go_on = !is_unspaced;
    Word& word = words.back();
    word.bytes.end += static_cast<std::uint32_t>(c.bytes.size());
    ++word.length;
    word.has_capital |= c.category == Category::uppercase;
    word.has_small |= c.category == Category::lowercase;
    word.has_letter |= is_letter && !is_unspaced;
  }
  std::string composed;
  std::string folded;
  for (Word& word : words) {
    text::compose(slice(text, word.bytes), composed);
    text::fold_case(composed, "", folded);
    word.hash = text::hash(folded);
  }
  mark_addresses(text, words);
  return words;
}

class NameTable {
 public:
  void count(std::span<const Word> words) {
    for (const Word& word : words)
      counts_[word.hash].plain += word.has_capital || word.is_in_address ? 0 : 1;
  }

  void count_name(std::span<const Word> name) {
    for (const Word& word : name) {
      Count& count = counts_[word.hash];
      ++count.in_names;
      if (!word.has_capital && !word.is_in_address && count.plain > 0) --count.plain;
    }
  }

  // The whole name, and those of its words that may stand for it. Follows all counting.
  void add(std::span<const Word> name, std::string_view type) {
    if (name.size() > 1 && name.size() <= max_name_words) {
      std::uint64_t hash = name[0].hash;
      for (const Word& word : name.subspan(1)) {
        entries_[hash].goes_on = true;
        hash = mix(hash, word.hash);
      }
      enter(hash, type, true);
    }
    const bool is_lower = std::ranges::none_of(name, &Word::has_capital);
    for (const Word& word : name) {
      const bool is_last = &word == &name.back();
      const bool may_stand_for_it =
          word.has_capital || (word.has_letter && is_lower && (is_last || &word == name.data()));
      if (word.length < 2 || (!may_stand_for_it && name.size() > 1)) continue;
      // "The" and "Bank" are ordinary words where the text shows so. A surname takes more showing.
      const Count count = counts_[word.hash];
      if (count.plain <= (is_last ? 20 : 1) * count.in_names) enter(word.hash, type, is_lower);
    }
  }

  // The longest name that begins at each word.
  void find(std::span<const Word> words, std::uint32_t document,
            std::vector<OffsetSpan>& out) const {
    for (std::size_t first = 0; first < words.size(); ++first) {
      std::optional<std::pair<std::size_t, std::string_view>> longest;
      std::uint64_t hash = words[first].hash;
      for (std::size_t last = first; last < words.size();) {
        const auto found = entries_.find(hash);
        if (found == entries_.end()) break;
        const Entry& entry = found->second;
        if (entry.type && (entry.in_lower_case || !words[first].is_lower()))
          longest = {last, *entry.type};
        if (!entry.goes_on || ++last == words.size()) break;
        hash = mix(hash, words[last].hash);
      }
      if (!longest) continue;
      out.push_back({document,
                     {words[first].bytes.begin, words[longest->first].bytes.end},
                     std::string(longest->second)});
    }
  }

 private:
  struct Count {
    std::uint32_t plain = 0;  // with no capital, and outside any name
    std::uint32_t in_names = 0;
  };
  // A name, or the start of one.
  struct Entry {
    std::optional<std::string_view> type;
    bool in_lower_case = false;  // too
    bool goes_on = false;
  };

  void enter(std::uint64_t hash, std::string_view type, bool in_lower_case) {
    Entry& entry = entries_[hash];
    if (!entry.type) entry.type = type;
    entry.in_lower_case |= in_lower_case;
  }

  std::unordered_map<std::uint64_t, Count> counts_;
  std::unordered_map<std::uint64_t, Entry> entries_;
};

}  // namespace

void add_mentions(std::span<const std::string_view> texts, std::vector<OffsetSpan>& spans) {
  if (spans.empty()) return;
  const auto words = transformed(texts, words_in);
  const auto name_of_span = [&](const OffsetSpan& span) {
    const std::vector<Word>& all = words[span.document];
    const auto first = std::ranges::upper_bound(all, span.bytes.begin, {},
                                                [](const Word& word) { return word.bytes.end; });
    return std::span(first,
                     std::ranges::lower_bound(first, all.end(), span.bytes.end, {},
                                              [](const Word& word) { return word.bytes.begin; }));
  };
  NameTable names;
  for (const auto& own : words) names.count(own);
  for (const OffsetSpan& span : spans) names.count_name(name_of_span(span));
  for (const OffsetSpan& span : spans) names.add(name_of_span(span), span.type);

  std::vector<OffsetSpan> mentions;
  for (const auto document : Indices(0, words.size()))
    names.find(words[document], document, mentions);
  std::ranges::move(mentions, std::back_inserter(spans));
}

}  // namespace tagline::core
