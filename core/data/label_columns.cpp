#include "core/data/label_columns.hpp"

#include <algorithm>
#include <array>
#include <tagline/labels/spellings.hpp>
#include <tagline/labels/tags.hpp>
#include <tagline/text/unicode.hpp>
#include <utility>

#include "core/formats/document_marks.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

void rename_symbols(LayerData& column, const Names& names) {
  SymbolTable dictionary;
  std::vector<Symbol> symbols;
  for (const std::string& name : names) symbols.push_back(dictionary.intern(name));
  for (Symbol& symbol : column.symbols) symbol = symbols[symbol];
  column.dictionary = std::move(dictionary);
}

std::string without_padding(std::string_view label) {
  const std::string_view inner = text::visible_part(label);
  if (inner.empty()) return std::string(label);
  if (inner.size() < 3 || inner[1] != '-' || !labels::is_span_tag(inner)) return std::string(inner);
  return std::string(inner.substr(0, 2)).append(text::visible_part(inner.substr(2)));
}

// Those of Universal Dependencies and the Penn Treebank.
bool is_part_of_speech(std::string_view label) {
  static const Names tags = split(
      "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB CC CD DT EX IN "
      "JJ JJR JJS MD NN NNP NNPS NNS POS PRP PRP$ RB RP TO UH VB VBD VBG VBN VBP VBZ WDT WP WRB",
      ' ');
  return contains(tags, label);
}

// What a column's strings are like. Shares are of the tokens, leaving out punctuation, which looks
// the same as a word and as a tag.
struct Profile {
  explicit Profile(Layer column) {
    using enum text::Category;
    const labels::LabelCounts found(column);
    const Names usual = labels::usual_spellings(found.labels, found.counts);
    double all = 0;
    for (std::size_t i = 0; i < usual.size(); ++i) {
      if (found.counts[i] == 0) continue;
      ++different;
      seen_once += found.counts[i] == 1 ? 1 : 0;
      const std::string& label = usual[i];
      const text::Categories kinds(label);
      const bool has_small = kinds.has(lowercase) || kinds.has(uncased);
      if (!has_small && !kinds.has(uppercase) && !kinds.has(digit)) continue;
      const auto count = static_cast<double>(found.counts[i]);
      const auto add = [&](double& share, bool is_so) { share += is_so ? count : 0; };
      const bool is_tag = labels::is_span_tag(label) || label == "o";
      const bool is_coded =
          is_tag || kinds.has(digit) || label.find_first_of("=|\\/(+_") != std::string::npos;
      all += count;
      add(span_tags, is_tag || (label.size() == 1 &&
                                std::string_view("BIMES").find(label) != std::string::npos));
      add(parts_of_speech, is_part_of_speech(label));
      add(capitals, !has_small && kinds.has(uppercase));
      add(characters, text::first_code_points(label, 1).size() == label.size());
      add(words, has_small && !is_coded);
      add(outside, label == "O");
    }
    for (double* share : {&span_tags, &parts_of_speech, &capitals, &characters, &words, &outside}) {
      *share /= std::max(all, 1.0);
    }
  }

  std::size_t different = 0;
  std::size_t seen_once = 0;
  double span_tags = 0;
  double outside = 0;
  double parts_of_speech = 0;
  double capitals = 0;
  double characters = 0;
  double words = 0;
};

// As a lemma, a stem or a corrected spelling does.
bool mostly_begin_alike(Layer words, Layer labels) {
  std::size_t alike = 0;
  const auto start = [](std::string_view text) {
    return ascii_lower(text::first_code_points(text, 1));
  };
  for (const auto token : words.view().units()) {
    alike += start(words.text(token)) == start(labels.text(token)) ? 1 : 0;
  }
  return 2 * alike > words.view().unit_count();
}

// Many labels are no proof: characters have more sounds than there are characters, and lemmas have
// more forms. The words must also look like tags, or the labels like running text.
bool are_swapped(Layer word_column, Layer label_column) {
  if (label_column.dictionary().size() < word_column.dictionary().size()) return false;
  const Profile words(word_column);
  const Profile labels(label_column);
  if (labels.span_tags >= 0.5) return false;
  const bool is_open_class =
      labels.different > words.different && 3 * labels.seen_once >= labels.different;
  const bool are_known_tags = (words.span_tags >= 0.9 && (words.different > 1 || is_open_class)) ||
                              (words.parts_of_speech >= 0.8 && labels.words >= 0.5) ||
                              (words.outside > 0.5 && is_open_class);
  const bool are_like_tags = is_open_class && words.different > 1 && labels.words >= 0.5 &&
                             words.characters < 0.9 &&
                             (words.capitals >= 0.9 ||
                              (labels.different >= 2 * words.different && labels.characters < 0.9));
  // Addresses and citations are mostly numbers and capitals, but have far more of them than fields.
  const bool are_like_fields = is_open_class && words.different > 1 && words.characters < 0.5 &&
                               labels.different >= 8 * words.different;
  return (are_known_tags || are_like_tags || are_like_fields) &&
         !mostly_begin_alike(word_column, label_column);
}

// "en:" or "zh-min-nan:", or nothing.
std::string_view language_prefix(std::string_view word) {
  const std::size_t colon = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  if (colon == std::string_view::npos || word[colon] != ':') return {};
  const std::string_view code = word.substr(0, std::min(colon, word.find('-')));
  const bool is_code = code.size() == 2 || code.size() == 3 || code == "simple";
  return is_code && !word.substr(colon).starts_with("://") ? word.substr(0, colon + 1) : "";
}

}  // namespace

void trim_labels(LayerData& column) {
  if (column.kind == Kind::attributes) return;
  Names names;
  bool differs = false;
  for (const Symbol symbol : Indices(0, column.dictionary.size())) {
    names.push_back(without_padding(column.dictionary[symbol]));
    differs = differs || names.back() != column.dictionary[symbol];
  }
  if (differs) rename_symbols(column, names);
}

LayerPtr respell_tags(const LayerPtr& column, bool are_spans, const Names& kept) {
  if (column->get().kind() != Kind::labels) return column;
  const labels::LabelCounts found(column->get());
  Names names = labels::usual_spellings(found.labels, found.counts, are_spans);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (contains(kept, found.labels[i])) names[i] = found.labels[i];
  }
  if (std::ranges::equal(names, found.labels)) return column;
  LayerData data = column->data();
  rename_symbols(data, names);
  return seal(std::move(data), column->view());
}

bool has_only_span_tags(Layer column) {
  if (column.kind() != Kind::labels) return false;
  std::size_t count = 0;
  for (const auto token : column.view().units()) {
    const std::string_view label = column.text(token);
    count += labels::is_span_tag(label) || label == "_" || label == labels::unknown_label ? 1 : 0;
  }
  return 10 * count >= 9 * std::size_t{column.view().unit_count()};
}

bool are_numbered(Layer column) {
  if (column.kind() != Kind::labels) return false;
  const labels::LabelCounts found(column);
  return found.labels.size() > 1 && std::ranges::all_of(found.labels, is_number);
}

void prepare_to_score(LayerSet& columns) {
  const Layer words = columns.find("word")->get();
  const std::array sides{columns.find("gold"), columns.find("predicted")};
  std::vector<std::uint32_t> marks;
  for (const auto token : words.view().units()) {
    if (words.text(token) == docstart) marks.push_back(token);
  }
  bool are_spans = false;
  for (const LayerPtr& side : sides) {
    labels::LabelCounts found(side->get());
    for (const auto token : marks) --found.counts[side->get().label(token)];
    are_spans = are_spans || labels::TagSet(found.labels, found.counts).has_spans();
  }
  for (auto& [name, column] : columns.layers) {
    if (name == "word") continue;
    if (are_spans) {
      column = respell_tags(column, true);
    } else if (!marks.empty()) {
      LayerData data = column->data();
      for (const auto token : marks) {
        if (column->get().text(token) == "O")
          data.symbols[token] = data.dictionary.intern(docstart);
      }
      column = seal(std::move(data), column->view());
    }
  }
}

bool is_empty_column(Layer column) {
  if (column.kind() != Kind::labels) return false;
  for (const auto token : column.view().units()) {
    if (column.text(token) != "_") return false;
  }
  return true;
}

void check_words(const LayerSet& columns, const Documents& documents) {
  const Layer words = columns.find("word")->get();
  if (words.view().unit_count() < 2) return;
  const auto place = [&] { return fmt::format("{}:{}", documents.source, documents.line_of(0)); };
  Symbol prefixed = 0;
  const Dictionary dictionary = words.dictionary();
  while (prefixed < dictionary.size() && !language_prefix(dictionary[prefixed]).empty()) ++prefixed;
  if (prefixed == dictionary.size()) {
    throw Failure(
        "{}: every token begins with a language code such as '{}', as in WikiANN, and real text "
        "does not; remove the prefix, as with sed 's/{}//'",
        place(), language_prefix(words.text(0)), language_prefix(words.text(0)));
  }
  for (const auto& [name, column] : columns.layers) {
    const Layer labels = column->get();
    if (name == "word" || labels.kind() != Kind::labels || !are_swapped(words, labels)) continue;
    throw Failure(
        "{0}: the columns 'word' and '{1}' seem to be swapped: the words are tags, such as '{2}', "
        "and the labels are words, such as '{3}'; name the columns in the file's order, with "
        "--columns or 'columns'",
        place(), name, excerpt(words.text(0)), excerpt(labels.text(0)));
  }
}

}  // namespace tagline::core
