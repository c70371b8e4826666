#include "core/formats/read/csv/layout.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tagline/labels/spellings.hpp>
#include <tagline/text/unicode.hpp>

#include "core/formats/csv.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core::csv {
namespace {

// pandas writes whole numbers as "3.0" in a column that has gaps.
std::optional<std::uint64_t> whole_number(std::string_view cell) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  if (!is_number(cell) || cell.size() > 18) return std::nullopt;
  return std::stoull(std::string(cell));
}

// Runs of one value, or of a value and then gaps, with no value in two runs.
bool are_ids(const Cells& cells) {
  if (cells.empty() || cells.front().empty()) return false;
  std::set<std::string_view> seen;
  std::string_view last;
  for (const auto cell : cells) {
    if (cell.empty() || cell == last) continue;
    if (std::ranges::none_of(cell, is_digit) || !seen.insert(cell).second) return false;
    last = cell;
  }
  return seen.size() < cells.size();
}

bool are_counters(const Cells& cells) {
  std::size_t steps = 0;
  std::optional<std::uint64_t> last;
  for (const auto cell : cells) {
    const auto number = whole_number(cell);
    if (!number || (last && *number <= *last && *number > 1)) return false;
    steps += last && *number > *last ? 1 : 0;
    last = number;
  }
  return steps > 0 && 2 * (steps + 1) > cells.size();
}

// Rather than a token: several words, a list, or a sentence of a script that has no spaces.
bool is_text(std::string_view cell, std::size_t max_words) {
  Cells words;
  split_at_blanks(cell, words);
  if (words.size() > max_words || cell.starts_with("['") || cell.starts_with("[\"")) return true;
  const auto is_longer = [&](int size) { return text::first_code_points(cell, size) != cell; };
  const bool is_unspaced =
      !cell.empty() && text::is_written_unspaced((*text::CodePoints(cell).begin()).value);
  return is_unspaced && (is_longer(12) || (is_longer(2) && cell.ends_with("\u3002")));
}

std::optional<std::size_t> place_named(const Record& header, std::string_view name) {
  const auto found = std::ranges::find(header.cells, letters_of(name), letters_of);
  if (found == header.cells.end()) return std::nullopt;
  return found - header.cells.begin();
}

class LayoutFinder {
 public:
  LayoutFinder(std::span<const Record> records, const std::string& source,
               const ReadOptions& options)
      : records_(records), source_(source), options_(options), wanted_{"word"} {
    for (const Names& names : {options.columns, options.gold}) {
      for (const std::string& name : names) {
        if (!contains(wanted_, name)) wanted_.push_back(name);
      }
    }
  }

  Layout find() {
    find_header();
    take_rows(layout_.first_record);
    if (rows_.empty() && layout_.header.empty()) {
      layout_.names = wanted_;
      return layout_;
    }
    const Names own = names_in_header();
    if (!options_.layout.empty() && !prefers_header(own)) {
      layout_.names = options_.layout;
    } else if (contains(own, "word")) {
      layout_.names = own;
    }
    layout_.names.resize(std::max(width_, layout_.names.size()), "_");
    find_numbering();
    if (!contains(layout_.names, "word")) name_by_order();
    layout_.word = place_of(layout_.names, "word");
    name_last_label();
    check_words();
    return layout_;
  }

 private:
  static std::size_t place_of(const Names& names, std::string_view name) {
    return std::ranges::find(names, name) - names.begin();
  }

  void take_rows(std::size_t first) {
    rows_.clear();
    std::map<std::size_t, std::size_t> widths;
    for (const Record& record : records_.subspan(first)) {
      if (record.filled_count() == 0 || record.cells == layout_.header) continue;
      rows_.push_back(&record);
      ++widths[record.cells.size()];
    }
    width_ = layout_.header.size();
    if (width_ > 0 || widths.empty()) return;
    width_ = std::ranges::max_element(widths, {}, [](auto width) { return width.second; })->first;
  }

  Cells column(std::size_t place) const {
    Cells cells;
    for (const Record* row : rows_) cells.push_back(trimmed((*row)[place]));
    return cells;
  }

  // Rows of one cell above a header that names the words are a title.
  void find_header() {
    bool is_first = true;
    for (std::size_t at = 0; at < std::min<std::size_t>(records_.size(), 20); ++at) {
      const Record& record = records_[at];
      if (record.filled_count() == 0) continue;
      take_rows(at + 1);
      if (has_usual_names(record, is_first) ||
          (is_first && (options_.has_header || is_unlike_rows(record)))) {
        layout_.header = record.cells;
        layout_.first_record = at + 1;
        layout_.is_guarded = place_named(record, sentence_key) && place_named(record, token_number);
        return;
      }
      if (record.filled_count() > 1) return;
      is_first = false;
    }
  }

  bool has_usual_names(const Record& record, bool is_first) const {
    if (place_named(record, sentence_key)) return true;
    if (!contains(columns_of_header(record.cells, {}), "word")) return false;
    const auto is_name = [&](const std::string& cell) {
      return is_usual_column_name(cell) || names_sentences(cell) || names_documents(cell) ||
             contains(wanted_, cell) || cell == "id";
    };
    if (std::ranges::count_if(record.cells, is_name) > 1) return true;
    // The token "word" may come first, but then beside labels.
    for (std::size_t place = 0; place < record.cells.size(); ++place) {
      const std::string& cell = record.cells[place];
      if (cell.empty() || is_name(cell)) continue;
      if (is_in_capitals(cell) || is_digit(cell[0]) || std::ranges::count(column(place), cell) > 0)
        return false;
    }
    return is_first && record.cells.size() >= width_;
  }

  // A header in other words shows by having none of the tags or numbers that fill a column below.
  bool is_unlike_rows(const Record& record) const {
    if (record.filled_count() + 1 < width_ || record.filled_count() < 2) return false;
    for (std::size_t place = 0; place < width_; ++place) {
      const Cells cells = column(place);
      const std::string_view top = record[place];
      if (cells.empty() || std::ranges::count(cells, top) > 0) continue;
      if (std::ranges::none_of(top, is_digit) && (are_ids(cells) || are_counters(cells)))
        return true;
      const bool are_tags = std::ranges::all_of(cells, is_in_capitals) &&
                            std::set(cells.begin(), cells.end()).size() > 1;
      if (place > 0 && are_tags && !top.empty() && !is_in_capitals(top) &&
          !labels::is_span_tag(top))
        return true;
    }
    return false;
  }

  Names names_in_header() const {
    Names cells = layout_.header;
    if (layout_.is_guarded) std::ranges::for_each(cells, unguard);
    Names names = columns_of_header(cells, wanted_);
    // "Tag" may be parts of speech, but not if it holds span tags.
    const std::size_t pos = place_of(names, "pos");
    if (pos < names.size() && !contains(columns_of_header(cells, {}), "pos") &&
        labels::are_prefixed_tags(column(pos))) {
      names[pos] = ascii_lower(cells[pos]);
    }
    return names;
  }

  // The user's names may be a choice among the header's, or those of another file.
  bool prefers_header(const Names& own) const {
    const Names& given = options_.layout;
    if (!contains(own, "word")) return false;
    bool has_all = true;
    bool disagrees = false;
    for (std::size_t place = 0; place < given.size(); ++place) {
      if (given[place] == "_") continue;
      has_all = has_all && contains(own, given[place]);
      disagrees = disagrees || (place < own.size() && own[place] != given[place] &&
                                contains(given, own[place]) && own[place] != "_");
    }
    if (given.size() == own.size()) return disagrees;
    return has_all || given.size() > own.size() || place_of(given, "word") != place_of(own, "word");
  }

  void find_numbering() {
    Names& names = layout_.names;
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (contains(wanted_, names[place])) continue;
      const std::string& name = names[place] == "_" && place < layout_.header.size()
                                    ? layout_.header[place]
                                    : names[place];
      if (names_sentences(name) && !layout_.sentence) {
        layout_.sentence = place;
        layout_.is_sentence_named = true;
      } else if (names_documents(name) && !layout_.document) {
        layout_.document = place;
      }
    }
    if (layout_.is_guarded) {
      const Record& header = records_[layout_.first_record - 1];
      layout_.sentence = place_named(header, sentence_key);
      layout_.counters = {*place_named(header, token_number)};
    } else {
      guess_numbering();
    }
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (layout_.is_numbering(place)) names[place] = "_";
    }
  }

  void guess_numbering() {
    const Names& names = layout_.names;
    const std::size_t word = place_of(names, "word");
    for (std::size_t place = 0; place < names.size(); ++place) {
      const bool may_be_label = contains(wanted_, names[place]) ||
                                is_usual_column_name(names[place]) ||
                                (place > word && names.size() < 3);
      if (may_be_label || layout_.is_numbering(place)) continue;
      const Cells cells = column(place);
      if (!layout_.sentence && are_ids(cells) && !restarts(cells)) {
        layout_.sentence = place;
      } else if (are_counters(cells) && (place < word || names[place] == "_")) {
        layout_.counters.push_back(place);
      }
    }
  }

  // "1 1 2 3" numbers the tokens of two sentences, the first of one token.
  static bool restarts(const Cells& cells) {
    return cells.size() > 4 && are_counters(cells) &&
           std::ranges::adjacent_find(
               cells, [](auto a, auto b) { return a == b && whole_number(a) > 1; }) == cells.end();
  }

  std::vector<std::size_t> open_places() const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < width_; ++place) {
      const bool is_empty = std::ranges::all_of(column(place), &std::string_view::empty);
      if (!layout_.is_numbering(place) && !is_empty) places.push_back(place);
    }
    return places;
  }

  // With no header to go by, the word is first and the label last.
  void name_by_order() {
    std::vector<std::size_t> places = open_places();
    for (const std::size_t place : places) refuse_texts(place);
    if (wanted_.size() == 2 && places.size() > 2 && wanted_[1] == "ner" &&
        labels::are_prefixed_tags(column(places.back()))) {
      places.erase(places.begin() + 1, places.end() - 1);
    }
    if (places.size() != wanted_.size()) {
      throw Failure(
          "{}:{}: cannot tell which column is which, as no header names one 'word' or 'token'; add "
          "one, or name them in order, with _ for any to skip, as in --columns _,word,ner",
          source_, first_line());
    }
    for (std::size_t i = 0; i < places.size(); ++i) layout_.names[places[i]] = wanted_[i];
  }

  // The only column beside the words is their label, whatever it is called.
  void name_last_label() {
    if (wanted_.size() != 2 || contains(layout_.names, wanted_[1]) || layout_.is_guarded) return;
    std::vector<std::size_t> places = open_places();
    std::erase(places, layout_.word);
    if (places.size() != 1 || !contains(options_.gold, wanted_[1])) return;
    std::string& name = layout_.names[places[0]];
    if (name != "_" && !is_usual_column_name(name)) name = wanted_[1];
  }

  void check_words() const {
    if (layout_.is_guarded) return;
    refuse_texts(layout_.word);
    const Cells words = column(layout_.word);
    const bool is_named =
        layout_.word < layout_.header.size() && is_usual_column_name(layout_.header[layout_.word]);
    if (is_named || layout_.word + 1 == width_ || words.size() < 3) return;
    if (!are_ids(words) && !are_counters(words)) return;
    throw Failure(
        "{}:{}: the column named 'word' holds the numbers of rows or sentences; name every column "
        "in order, with _ for any to skip",
        source_, first_line());
  }

  // A token may be of several words, such as a name or a Vietnamese word, if it has a tag.
  void refuse_texts(std::size_t place) const {
    bool has_tags =
        layout_.is_sentence_named && rows_.size() > 1 && are_ids(column(*layout_.sentence));
    for (std::size_t other = 0; other < width_; ++other) {
      has_tags = has_tags || (other != place && labels::are_prefixed_tags(column(other)));
    }
    const bool says_text =
        place < layout_.header.size() && ascii_lower(layout_.header[place]) == "text";
    const std::size_t max_words =
        has_tags ? 4 : (says_text || !contains(layout_.names, "word") ? 1 : 2);
    const Cells cells = column(place);
    const auto is_long = [&](auto cell) { return is_text(cell, max_words); };
    if (cells.empty() || 2 * std::ranges::count_if(cells, is_long) < std::ssize(cells)) return;
    throw Failure(
        "{}:{}: column {} holds whole texts, such as '{}', but csv is read as a token a row; to "
        "label them, name their column with --text-column; to learn from them, save them as JSONL",
        source_, first_line(), place + 1, excerpt(*std::ranges::find_if(cells, is_long)));
  }

  std::uint64_t first_line() const { return rows_.empty() ? 1 : rows_.front()->line; }

  std::span<const Record> records_;
  const std::string& source_;
  const ReadOptions& options_;
  Names wanted_;
  std::vector<const Record*> rows_;  // those with data
  std::size_t width_ = 0;
  Layout layout_;
};

}  // namespace

bool Layout::is_numbering(std::size_t place) const {
  return place == document || place == sentence || std::ranges::count(counters, place) > 0;
}

Layout find_layout(std::span<const Record> records, const std::string& source,
                   const ReadOptions& options) {
  return LayoutFinder(records, source, options).find();
}

}  // namespace tagline::core::csv
