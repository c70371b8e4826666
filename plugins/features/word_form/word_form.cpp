#include <algorithm>
#include <array>
#include <tagline/plugin.hpp>

#include "spelling.hpp"

namespace tagline::word_form {
namespace {

// Describes each distinct word by its spelling alone. A port costs nothing unless it is read.
class WordForm final : public Stage {
 public:
  static constexpr About about{"word-form", "1.0",
                               "Gives a word's forms, shapes, script, affixes and n-grams"};
  static constexpr auto affix_length =
      Option<int>{"affix_length", "The longest prefix and suffix, in characters", 4}.between(0, 16);
  static constexpr auto ngram_lengths =
      Option<std::vector<int>>{"ngram_lengths", "The lengths of n-grams, in characters",
                               "[2, 3, 4]"}
          .between(1, 16);
  static constexpr auto unit =
      Option<std::string>{"unit", "What counts as a character", "grapheme"}.one_of(
          "grapheme|code_point");
  static constexpr auto options = std::tuple{affix_length, ngram_lengths, unit, WordFeature::from};

  explicit WordForm(const Config& config)
      : affix_length_(config[affix_length]),
        ngram_lengths_(config[ngram_lengths]),
        unit_(config[unit] == "grapheme" ? Unit::grapheme : Unit::code_point),
        language_(config.language()),
        words_(config.reads(WordFeature::from)) {
    const auto attributes = [&](std::string_view port, Describe describe) {
      ports_.push_back(
          {config.writes(port, Kind::attributes, Rows::of_symbols), nullptr, describe});
    };
    const auto labels = [&](std::string_view port, Form form) {
      ports_.push_back({config.writes(port, Kind::labels, Rows::of_symbols), form, nullptr});
    };
    attributes("", &WordForm::add_defaults);
    attributes("prefixes", &WordForm::add_prefixes);
    attributes("suffixes", &WordForm::add_suffixes);
    attributes("ngrams", &WordForm::add_ngrams);
    attributes("flags", &WordForm::add_flags);
    labels("lower", [](Spelling& word) { return word.lower(); });
    labels("normal", [](Spelling& word) { return word.normal(); });
    labels("stem", [](Spelling& word) { return word.stem(); });
    labels("shape", [](Spelling& word) { return word.shape(); });
    labels("brief", [](Spelling& word) { return word.brief_shape(); });
    labels("script", [](Spelling& word) { return word.script(); });
    labels("case", [](Spelling& word) { return word.letter_case(); });
    labels("bare", [](Spelling& word) { return word.bare(); });
    labels("tail", [](Spelling& word) { return word.tail(); });
  }

  void run(const Batch& batch, Output& out) const override {
    std::vector<Column> columns;
    for (const Port& port : ports_) {
      if (out.wants(port.layer)) columns.push_back({port});
    }
    const Dictionary words = batch[words_].dictionary();
    auto& spelling = out.scratch().get<Spelling>(language_, unit_);
    for (const Symbol word : words.symbols()) {
      spelling.read(words[word]);
      for (auto& [port, labels, attributes] : columns) {
        if (port.form != nullptr) {
          labels.add(port.form(spelling));
        } else {
          (this->*port.describe)(spelling, attributes);
          attributes.end_unit();
        }
      }
    }
    for (const auto& [port, labels, attributes] : columns) {
      port.form != nullptr ? out.write(port.layer, labels) : out.write(port.layer, attributes);
    }
  }

 private:
  using Form = std::string_view (*)(Spelling&);
  using Describe = void (WordForm::*)(Spelling&, Attributes&) const;

  // Has a form, if it is a labels layer, or else a way to describe.
  struct Port {
    Writes layer;
    Form form;
    Describe describe;
  };
  struct Column {
    Port port;
    Labels labels{};
    Attributes attributes{};
  };

  void add_defaults(Spelling& word, Attributes& out) const {
    out.add("lower=", word.lower());
    if (word.normal() != word.lower()) out.add("normal=", word.normal());
    out.add("shape=", word.shape());
    out.add("brief=", word.brief_shape());
    out.add("script=", word.script());
    out.add("case=", word.letter_case());
    add_flags(word, out);
    add_prefixes(word, out);
    add_suffixes(word, out);
  }

  void add_prefixes(Spelling& word, Attributes& out) const {
    const Characters characters = word.characters();
    for (std::size_t n = 1; n <= std::min(affix_length_, characters.size()); ++n) {
      out.add("prefix=", characters.slice(0, n));
    }
  }

  void add_suffixes(Spelling& word, Attributes& out) const {
    const Characters characters = word.characters();
    for (std::size_t n = 1; n <= std::min(affix_length_, characters.size()); ++n) {
      out.add("suffix=", characters.slice(characters.size() - n, n));
    }
  }

  void add_ngrams(Spelling& word, Attributes& out) const {
    const Characters characters = word.characters();
    for (const std::size_t n : ngram_lengths_) {
      for (std::size_t at = 0; at + n <= characters.size(); ++at) {
        out.add("ngram=", characters.slice(at, n));
      }
    }
  }

  void add_flags(Spelling& word, Attributes& out) const {
    using text::Category;
    static constexpr std::array<std::pair<Category, std::string_view>, 6> flags{
        {{Category::digit, "has-digit"},
         {Category::uppercase, "has-uppercase"},
         {Category::hyphen, "has-hyphen"},
         {Category::punctuation, "has-punctuation"},
         {Category::currency, "has-currency"},
         {Category::symbol, "has-symbol"}}};
    const text::Categories categories = word.categories();
    for (const auto& [category, name] : flags) {
      if (categories.has(category)) out.add(name);
    }
  }

  std::size_t affix_length_;
  std::vector<int> ngram_lengths_;
  Unit unit_;
  std::string language_;
  Reads words_;
  std::vector<Port> ports_;
};

}  // namespace
}  // namespace tagline::word_form

TAGLINE_PLUGIN(tagline::word_form::WordForm)
