#include "sentence_splitter.hpp"

namespace tagline::tokenizer {

void SentenceSplitter::add(Token token) {
  if (!sentence_->empty() && (sentence_->size() == max_tokens || follows_blank_line(token))) {
    finish();
  }
  switch (token.role) {
    case Role::word:
    case Role::punctuation:
    case Role::abbreviation:
      if (ending_) judge_ending(token);
      if (token.role == Role::abbreviation) await_judgement(token.role);
      break;
    case Role::period:
      if (ending_ == Role::ellipsis || (ending_ == Role::period && !is_closed_)) {
        await_judgement(Role::ellipsis);  // written with spaces
      } else if (!is_list_number()) {
        await_judgement(token.role);
      }
      break;
    case Role::emoticon:
      if (!ending_ && !sentence_->empty()) await_judgement(token.role);
      break;
    case Role::ellipsis:
    case Role::stop:
      await_judgement(token.role);
  }
  sentence_->push_back({token.begin, token.end});
}

void SentenceSplitter::finish() {
  if (!sentence_->empty()) out_->add(*sentence_);
  sentence_->clear();
  ending_.reset();
}

void SentenceSplitter::await_judgement(Role ending) {
  ending_ = ending;
  is_closed_ = false;
}

void SentenceSplitter::judge_ending(Token next) {
  if (next.role == Role::punctuation && closes(next)) {
    is_closed_ = true;
  } else if (starts_sentence(next)) {
    finish();
  } else {
    ending_.reset();
  }
}

bool SentenceSplitter::follows_blank_line(Token token) const {
  const Offset gap = sentence_->back().end;
  if (token.begin - gap < 2) return false;
  int line_ends = 0;
  for (Offset at = gap; at < token.begin;) {
    const Character c = text_.at(at);
    if (c.code == U'\u2029') return true;  // the paragraph separator
    if (c.code == '\n' || (c.code == '\r' && text_.after(c).code != '\n')) ++line_ends;
    at = c.end;
  }
  return line_ends >= 2;
}

// Languages disagree on which way a quote faces, so its neighbours have a say.
bool SentenceSplitter::closes(Token token) const {
  const Character c = text_.at(token.begin);
  const auto category = u_charType(c.code);
  if (category == U_END_PUNCTUATION) return true;
  const bool is_attached = token.begin == sentence_->back().end;
  const bool precedes_word = text_.at(token.end).is_in_word();
  if (category == U_FINAL_PUNCTUATION) return is_attached || !precedes_word;
  if (category == U_DASH_PUNCTUATION) return is_attached && ending_ == Role::period;  // Madrid.- El
  const bool is_quote = category == U_INITIAL_PUNCTUATION || c.is_any_of(U"\"'*>");
  return is_quote && is_attached && !precedes_word;
}

bool SentenceSplitter::starts_sentence(Token token) const {
  const Character first = text_.at(token.begin);
  if (first.is_any_of(U",;:،؛、，；：")) return false;

  // The first word may lie behind a few opening marks.
  constexpr Offset max_marks = 8;
  const Offset word = text_.skip(token.begin, [&](Character c) {
    return !c.is_in_word() && c.end - token.begin <= max_marks;
  });
  const Character letter = text_.at(word);
  const bool is_attached = token.begin == sentence_->back().end;
  if (is_closed_ && letter.is_lower()) return false;  // "Why?" she asked.

  switch (*ending_) {
    case Role::abbreviation:
    case Role::emoticon:
      return !is_attached && letter.is_upper() && is_opener(word);
    case Role::period:
      if (is_attached) return first.is_upper() || first.type == Class::complex_letter;
      // Before a small letter it marks an unlisted abbreviation, unless the writer shuns capitals.
      return !first.is_lower() || is_opener(word) || text_.at(sentence_->front().begin).is_lower();
    case Role::stop:
      return true;
    default:
      return letter.is_upper();
  }
}

bool SentenceSplitter::is_opener(Offset word) const {
  const Offset end = text_.skip_word(word);
  const bool is_initial = end == text_.at(word).end && text_.at(end).code == '.';
  return !is_initial && rules_->openers.contains(text_.slice(word, end));
}

// Whether the sentence so far is the "2" of "2. Add the flour".
bool SentenceSplitter::is_list_number() const {
  if (sentence_->size() != 1) return false;
  const Range number = sentence_->front();
  const Character first = text_.at(number.begin);
  return first.is_digit() && text_.skip(number.begin, Class::digit) == number.end &&
         number.end <= text_.after(first).end;
}

}  // namespace tagline::tokenizer
