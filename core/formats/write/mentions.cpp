#include "core/formats/write/mentions.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <tagline/hash_table.hpp>
#include <tagline/text/unicode.hpp>
#include <unordered_map>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using text::Category;

constexpr std::size_t max_name_words = 64;
constexpr int max_word_length = 64;  // that tells words apart

// A run of letters and digits, whatever the tokenizer made of it; or one letter of a script that
// has no spaces.
struct Word {
  Range bytes{};
  std::string folded;
  std::uint64_t hash = 0;  // of that
  std::uint32_t length = 0;
  bool has_capital = false;
  bool has_small = false;
  bool has_letter = false;
  bool is_in_address = false;
  bool may_begin_sentence = false;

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

// With no case, and in a script that has case with no accents, which addresses and capitals lose.
void fold(std::string_view written, Word& word) {
  std::string decomposed;
  icu::StringByteSink sink(&decomposed);
  UErrorCode status = U_ZERO_ERROR;
  // Sorting a run of marks takes quadratic time.
  icu::Normalizer2::getNFKDInstance(status)->normalizeUTF8(
      0, text::first_code_points(written, max_word_length), sink, nullptr, status);
  std::string bare;
  for (const text::CodePoint& c : text::CodePoints(decomposed)) {
    const bool is_accent = c.category == Category::mark && (word.has_capital || word.has_small);
    if (!is_accent && c.category != Category::invisible) bare += c.value == U'ı' ? "i" : c.bytes;
  }
  text::compose(bare, decomposed);
  text::fold_case(decomposed, "", word.folded);
  word.hash = text::hash(word.folded);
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
  std::uint32_t end = 0;
  for (Word& word : words) {
    fold(slice(text, word.bytes), word);
    const std::string_view gap = slice(text, {end, word.bytes.begin});
    word.may_begin_sentence = end == 0 || gap.find_first_not_of(" ,") != gap.npos;
    end = word.bytes.end;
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
      enter(hash, type, Reach::any_case);
    }
    const bool is_lower = std::ranges::none_of(name, &Word::has_capital);
    for (const Word& word : name) {
      const bool is_last = &word == &name.back();
      const bool may_stand_for_it =
          word.has_capital || (word.has_letter && is_lower && (is_last || &word == name.data()));
      if (word.length < 2 || (!may_stand_for_it && name.size() > 1)) continue;
      // "The" and "Bank" are ordinary words where the text shows so. A surname takes more showing.
      const Count count = counts_[word.hash];
      if (count.plain <= (is_last ? 20 : 1) * count.in_names) {
        enter(word.hash, type, is_lower ? Reach::any_case : Reach::all_but_lower_case);
      } else if (word.has_capital) {
        enter(word.hash, type, Reach::capital_within_sentence);
      }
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
        if (entry.reaches(words[first])) longest = {last, entry.type};
        if (!entry.goes_on || ++last == words.size()) break;
        hash = mix(hash, words[last].hash);
      }
      if (const Entry* part = longest ? nullptr : find_within(words[first]))
        longest = {first, part->type};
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
  enum class Reach : std::uint8_t { none, capital_within_sentence, all_but_lower_case, any_case };
  // A name, or the start of one.
  struct Entry {
    std::string_view type;
    Reach reach = Reach::none;
    bool goes_on = false;

    bool reaches(const Word& word) const {
      if (word.is_lower()) return reach == Reach::any_case;
      const bool is_telling = word.has_capital && !word.may_begin_sentence;
      return reach >= (is_telling ? Reach::capital_within_sentence : Reach::all_but_lower_case);
    }
  };

  void enter(std::uint64_t hash, std::string_view type, Reach reach) {
    Entry& entry = entries_[hash];
    if (entry.reach == Reach::none) entry.type = type;
    entry.reach = std::max(entry.reach, reach);
  }

  // A name's word with an ending, as in "Okafors" and "김민수는"; with a letter before it, as
  // Arabic and Hebrew write "and"; or anywhere in a word of an address, as in "mokafor2@".
  const Entry* find_within(const Word& word) const {
    if (word.is_lower()) return nullptr;
    const bool has_case = word.has_capital || word.has_small;
    const int least = has_case ? 4 : 3;
    const int most_before = word.is_in_address ? max_word_length : (has_case ? 0 : 1);
    const int most_after = word.is_in_address ? max_word_length : 2;
    std::string_view rest = word.folded;
    for (int before = 0; before <= most_before && !rest.empty(); ++before) {
      const std::size_t shortest = text::first_code_points(rest, least - 1).size() + 1;
      std::string_view part = rest;
      for (int after = 0; after <= most_after && part.size() >= shortest; ++after) {
        const auto found = entries_.find(text::hash(part));
        if (found != entries_.end() && found->second.reach >= Reach::all_but_lower_case)
          return &found->second;
        part.remove_suffix(text::last_code_points(part, 1).size());
      }
      rest.remove_prefix(text::first_code_points(rest, 1).size());
    }
    return nullptr;
  }

  std::unordered_map<std::uint64_t, Count> counts_;
  std::unordered_map<std::uint64_t, Entry> entries_;
};

}  // namespace

std::unordered_set<std::uint64_t> word_hashes(std::string_view text) {
  std::unordered_set<std::uint64_t> hashes;
  for (const Word& word : words_in(text)) hashes.insert(word.hash);
  return hashes;
}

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
