#include "rules.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace tagline::tokenizer {
namespace {

struct RuleFile {
  std::string_view language;
  std::string_view text;
};

constexpr auto rule_files = std::to_array<RuleFile>({
#include "rule_files.inc"
});

// Removes and returns all before the first `separator`, and removes that too.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + separator.size()));
  return head;
}

class RuleReader {
 public:
  explicit RuleReader(Rules& rules) : rules_(&rules) {}

  // A file that another includes gives its words, but not its stops and settings.
  void read_file(std::string_view language, bool is_included = false) {
    const auto file = std::ranges::find(rule_files, language, &RuleFile::language);
    if (file == rule_files.end()) return;
    for (std::string_view text = file->text; !text.empty();) {
      std::string_view line = take_until(text, "\n");
      if (line.starts_with('#')) continue;
      const std::string_view list = take_until(line, ": ");
      if (is_included && (list == "stops" || list == "settings")) continue;
      while (!line.empty()) add(list, take_until(line, ", "));
    }
  }

  void add(std::string_view list, std::string_view entry) {
    if (list == "special_cases" || list == "titles") {
      Lexicon::add(entries_, entry, Role::word);
    } else if (list == "abbreviations") {
      Lexicon::add(entries_, entry, Role::abbreviation);
    } else if (list == "before_numbers") {
      Lexicon::add(entries_, entry, Role::word, Condition::before_number);
    } else if (list == "before_small") {
      Lexicon::add(entries_, entry, Role::word, Condition::before_small);
    } else if (list == "final_abbreviations") {
      Lexicon::add(entries_, entry, Role::final_abbreviation);
    } else if (list == "initials") {
      Lexicon::add(entries_, entry, Role::abbreviation, Condition::not_before_opener);
    } else if (list == "rare_initials") {
      Lexicon::add(entries_, entry, Role::abbreviation, Condition::among_initials);
    } else if (list == "include") {
      read_file(entry, true);
    } else if (list == "settings") {
      apply_setting(entry);
    } else if (list == "emoticons") {
      Lexicon::add(entries_, entry, Role::emoticon);
    } else if (list == "stops") {
      Lexicon::add(entries_, entry, Role::stop);
    } else if (list == "clitics") {
      add_clitic(entry);
    } else {
      WordSet& words = word_set(list);
      for (std::string& spelling : spellings_of(entry)) words.insert(std::move(spelling));
    }
  }

  void finish() {
    rules_->lexicon = Lexicon(entries_);
    for (auto* clitics : {&rules_->proclitics, &rules_->enclitics}) {
      std::ranges::sort(*clitics, std::greater{}, &std::string::size);
    }
  }

 private:
  void add_clitic(std::string_view entry) {
    const Text text(entry);
    const bool leads = text.before(text.size()).is_any_of(U"'’ʼ");
    for (std::string& spelling : spellings_of(entry)) {
      (leads ? rules_->proclitics : rules_->enclitics).push_back(std::move(spelling));
    }
    if (text.skip_word(0) == text.size()) rules_->has_plain_enclitics = true;
    // It is a token too where it stands alone, or after punctuation as in "Inc.'s".
    Lexicon::add(entries_, entry, Role::word);
  }

  void apply_setting(std::string_view name) {
    if (name == "keep_hyphens") {
      rules_->split_hyphens = false;
    } else if (name == "elision") {
      rules_->elides_any_word = true;
    } else if (name == "ordinals") {
      rules_->has_ordinal_periods = true;
    } else if (name == "ordinals_before_names") {
      rules_->has_ordinals_before_names = true;
    } else {
      throw std::logic_error("a built-in rule file has the unknown setting " + std::string(name));
    }
  }

  WordSet& word_set(std::string_view list) {
    if (list == "prefixes") return rules_->prefixes;
    if (list == "units") return rules_->units;
    if (list == "openers") return rules_->openers;
    if (list == "continuers") return rules_->continuers;
    if (list == "never_final") return rules_->never_final;
    if (list == "before_ordinals") return rules_->before_ordinals;
    if (list == "after_ordinals") return rules_->after_ordinals;
    if (list == "name_endings") return rules_->name_endings;
    throw std::logic_error("a built-in rule file has the unknown list '" + std::string(list) + "'");
  }

  Rules* rules_;
  Lexicon::Entries entries_;
};

}  // namespace

Rules::Rules(std::string_view language, const UserRules& user_rules) {
  RuleReader reader(*this);
  reader.read_file("common");
  reader.read_file(language.empty() ? "und" : language);
  for (const auto& entry : user_rules.abbreviations) reader.add("abbreviations", entry);
  for (const auto& entry : user_rules.clitics) reader.add("clitics", entry);
  for (const auto& entry : user_rules.special_cases) reader.add("special_cases", entry);
  reader.finish();
  split_hyphens = user_rules.split_hyphens.value_or(split_hyphens);
}

}  // namespace tagline::tokenizer
