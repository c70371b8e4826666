#include "lexicon.hpp"

#include <unicode/bytestrie.h>
#include <unicode/bytestriebuilder.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <tagline/text/icu_status.hpp>

namespace tagline::tokenizer {
namespace {

bool fits(const Lexicon::Entry& entry, Text text, Offset end) {
  if (entry.role == Role::stop) return true;
  if (entry.condition == Condition::before_number) return true;
  const Character last = text.before(end);
  const Character next = text.at(end);
  if (last.code == '.') {
    // "Dr.Holt" lacks a space, but "co.uk" is a name, and "etc..." ends in an ellipsis.
    return !next.is_lower() && !text.from(end).starts_with("..");
  }
  if (next.is_in_word()) return false;
  return !(last.is_in_word() && next.is_any_of(U".'’") && text.after(next).is_in_word());
}

}  // namespace

std::vector<std::string> spellings_of(std::string_view entry) {
  UErrorCode status = U_ZERO_ERROR;
  const auto* nfc = icu::Normalizer2::getNFCInstance(status);
  const auto* nfd = icu::Normalizer2::getNFDInstance(status);
  text::require_success(status);

  const auto written = icu::UnicodeString::fromUTF8(entry).findAndReplace(u"’", u"'");
  auto capitalised = written;
  capitalised.replace(0, written.moveIndex32(0, 1), u_totitle(written.char32At(0)));
  auto capitals = written;
  capitals.toUpper(icu::Locale::getRoot());

  std::vector<std::string> spellings;
  const auto add = [&](const icu::UnicodeString& form) {
    std::string bytes;
    form.toUTF8String(bytes);
    if (std::ranges::count(spellings, bytes) == 0) spellings.push_back(std::move(bytes));
  };
  for (const auto& cased : {written, capitalised, capitals}) {
    if (cased == written && !spellings.empty()) continue;
    for (auto form : {cased, nfc->normalize(cased, status), nfd->normalize(cased, status)}) {
      add(form);
      if (form.indexOf(u'\'') >= 0) {
        add(form.findAndReplace(u"'", u"’"));
        add(form.findAndReplace(u"’", u"ʼ"));
      }
    }
  }
  text::require_success(status);
  return spellings;
}

void Lexicon::add(Entries& entries, std::string_view tokens, Role role, Condition condition) {
  for (const std::string& spelling : spellings_of(tokens)) {
    const Text text(spelling);
    Entry entry{role, condition, {}};
    std::string joined;
    for (Offset begin = text.skip(0, Class::space); begin < text.size();) {
      const Offset end = text.skip(begin, [](Character c) { return !c.is_space(); });
      joined += text.slice(begin, end);
      entry.ends.push_back(static_cast<Offset>(joined.size()));
      begin = text.skip(end, Class::space);
    }
    entries[joined] = std::move(entry);
  }
}

Lexicon::Lexicon(const Entries& entries) {
  UErrorCode status = U_ZERO_ERROR;
  icu::BytesTrieBuilder builder(status);
  for (const auto& [spelling, entry] : entries) {
    builder.add(spelling, static_cast<std::int32_t>(entries_.size()), status);
    entries_.push_back(entry);
    if (!spelling.ends_with('.')) sketches_.set(sketch(spelling));
    const Text text(spelling);
    const Offset letters = text.skip(0, [](Character c) { return c.is_plain(); });
    if (letters > 0) start_sketches_.set(sketch(text.slice(0, letters)));
  }
  const icu::StringPiece trie = builder.buildStringPiece(USTRINGTRIE_BUILD_FAST, status);
  text::require_success(status);
  trie_.assign(trie.data(), trie.size());
}

template <class Test>
const Lexicon::Entry* Lexicon::longest(Text text, Offset begin, Test test) const {
  icu::BytesTrie trie(trie_.data());
  const Entry* found = nullptr;
  Offset end = begin;
  for (const char byte : text.from(begin)) {
    const UStringTrieResult result = trie.next(byte);
    ++end;
    if (USTRINGTRIE_HAS_VALUE(result)) {
      const Entry& entry = entries_[trie.getValue()];
      if (fits(entry, text, end) && test(entry, end)) found = &entry;
    }
    if (!USTRINGTRIE_HAS_NEXT(result)) break;
  }
  return found;
}

bool Lexicon::holds(Condition condition, Text text, Offset begin, Offset end,
                    const WordSet& openers) const {
  if (condition == Condition::always) return true;
  const Offset next = text.skip(end, Class::space);
  if (condition == Condition::before_number) return text.at(next).is_digit();
  if (condition == Condition::before_small)
    return text.at(next).is_digit() || text.at(next).is_lower();

  const auto is_initial = [](const Entry& entry, Offset) {
    return entry.condition >= Condition::not_before_opener;
  };
  const Character before = text.before(begin);
  if (begin == 0 || before.code == '.' || longest(text, next, is_initial) != nullptr ||
      (before.code == ' ' && text.before(begin - 1).code == '.')) {
    return true;
  }
  return condition == Condition::not_before_opener && next < text.size() &&
         !openers.contains(text.slice(next, text.skip_word(next)));
}

const Lexicon::Entry* Lexicon::find(Text text, Offset begin, const WordSet& openers) const {
  return longest(text, begin, [&](const Entry& entry, Offset end) {
    return holds(entry.condition, text, begin, end, openers);
  });
}

}  // namespace tagline::tokenizer
