#include "sentence_splitter.hpp"

#include "citations.hpp"
#include "punctuation.hpp"

namespace tagline::tokenizer {

void SentenceSplitter::finish() {
  if (!sentence_->empty()) {
    last_sentence_ = sentence_->front().begin;
    (*take_)(*sentence_);
  }
  sentence_->clear();
  ending_.reset();
}

// A title or an ordinal goes on over one line end, as does an abbreviation before a small letter.
void SentenceSplitter::pass_break(Token next) {
  while (next.begin >= *break_) ++break_;
  if (sentence_->empty()) return;
  const Offset end = sentence_->back().end;
  const std::string_view gap = text_.slice(end, next.begin);
  const bool is_blank_line = gap.find('\n') != gap.rfind('\n');
  const bool goes_on =
      text_.before(end).code == '.' && sentence_->size() > 1 &&
      (!ending_ || (ending_ == Role::abbreviation && text_.at(next.begin).is_lower()));
  if (is_blank_line || !goes_on) finish();
  if (is_blank_line) {
    is_quote_open_ = false;
    last_sentence_ = next.begin;
  }
}

void SentenceSplitter::weigh(Token token) {
  if (token.begin < citation_end_) return;
  switch (token.role) {
    case Role::word:
    case Role::punctuation:
      if (ending_) judge_ending(token);
      if (token.role == Role::punctuation) track_quotes(token);
      break;
    case Role::abbreviation:
    case Role::final_abbreviation:
      if (ending_) judge_ending(token);
      await_judgement(token, token.role);
      break;
    case Role::period:
      if (ending_ == Role::ellipsis || (ending_ == Role::period && !is_closed_)) {
        await_judgement(token, Role::ellipsis);  // written with spaces
      } else if (!is_list_number()) {
        await_judgement(token, token.role);
      }
      break;
    case Role::emoticon:
      if (!ending_ && !sentence_->empty()) await_judgement(token, token.role);
      break;
    case Role::ellipsis:
    case Role::stop:
      await_judgement(token, token.role);
  }
}

void SentenceSplitter::await_judgement(Token token, Role ending) {
  ending_ = ending;
  ending_begin_ = token.begin;
  is_closed_ = false;
}

void SentenceSplitter::judge_ending(Token next) {
  if (!text_.at(next.begin).is_letter()) {
    citation_end_ = citation_end(text_, sentence_->back().end, next.begin);
    if (citation_end_ > next.begin) return;
  }
  if (next.role == Role::punctuation && closes(next)) {
    is_closed_ = true;
  } else if (starts_sentence(next)) {
    finish();
  } else {
    ending_.reset();
  }
}

void SentenceSplitter::track_quotes(Token token) {
  const Character c = text_.at(token.begin);
  if (c.code == '(' || c.code == U'（') does_quote_lead_ = does_quote_lead_ && is_quote_open_;
  if (!is_quote(c) || c.is_any_of(U"'’")) return;  // these may be apostrophes
  const bool follows_space = text_.before(token.begin).is_space();
  const bool precedes_space = text_.at(token.end).is_space();
  is_quote_open_ = follows_space == precedes_space ? !is_quote_open_ : follows_space;
  if (is_quote_open_) does_quote_lead_ = sentence_->empty();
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
  if (is_quote_open_ && c.code == '"') return is_attached || text_.at(token.end).is_space();
  return (is_quote(c) || c.is_any_of(U"*>")) && category != U_START_PUNCTUATION && is_attached &&
         !precedes_word;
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
  if (is_closed_ && first.is_upper() && names_speaker(token)) return false;
  if (is_closed_ && first.is_caseless() && goes_on_after_quote(token)) return false;

  switch (*ending_) {
    case Role::abbreviation:
    case Role::emoticon:
      return !is_attached && !letter.is_lower() && is_opener(word);
    case Role::final_abbreviation:
      return !is_attached && first.code != '(' && letter.is_upper();
    case Role::period:
      if (is_attached) return first.is_upper() || first.type == Class::complex_letter;
      // Before a small letter it marks an unlisted abbreviation, unless the writer shuns capitals.
      return !first.is_lower() || is_opener(word) ||
             text_.at(sentence_->front().begin).is_lower() || text_.at(last_sentence_).is_lower();
    case Role::stop:
      return !(first.is_any_of(U"—–―-") && letter.is_lower());  // — Why? — she asked.
    default:
      return letter.is_upper();
  }
}

// In a script with no capitals to tell. A quotation that leads is followed by who said it, which
// is brief; one that was introduced ends its sentence with its own full stop.
bool SentenceSplitter::goes_on_after_quote(Token next) const {
  const Offset word_end =
      text_.at(next.begin).type == Class::complex_letter ? next.end : text_.skip_word(next.begin);
  if (rules_->continuers.contains(text_.slice(next.begin, word_end))) return true;
  const bool is_full_stop = !is_question_or_exclamation(text_.at(ending_begin_));
  if (!does_quote_lead_) {
    return !is_full_stop && !rules_->openers.contains(text_.slice(next.begin, word_end));
  }
  if (!is_full_stop) return true;
  int room = 20;  // in letters, of which an ideograph is worth three
  text_.skip(next.begin, [&](Character c) {
    room -= c.type == Class::mark ? 0 : (c.code >= 0x3000 ? 3 : 1);
    return room >= 0 && (c.is_in_word() || c.is_space());
  });
  return room >= 0;
}

// As in: "Why?" Ann Lee asked. After the verb, a word would make it a sentence of its own.
bool SentenceSplitter::names_speaker(Token next) const {
  if (!is_question_or_exclamation(text_.at(ending_begin_))) return false;
  Offset word = next.begin;
  for (int names = 0; names < 2 && text_.at(word).is_upper(); ++names) {
    word = text_.skip(text_.skip_word(word), Class::space);
  }
  const Offset end = text_.skip_word(word);
  return text_.at(end).is_any_of(U".,") && rules_->continuers.contains(text_.slice(word, end));
}

bool SentenceSplitter::is_opener(Offset word) const {
  const Offset end = text_.skip_word(word);
  const bool is_initial = end == text_.at(word).end && text_.at(end).code == '.';
  return !is_initial && rules_->openers.contains(text_.slice(word, end));
}

// Whether the sentence so far is the "2" of "2. Add the flour", or "2.1", "b" or "IV".
bool SentenceSplitter::is_list_number() const {
  if (sentence_->size() != 1) return false;
  const Range number = sentence_->front();
  const std::string_view word = text_.slice(number.begin, number.end);
  const Character first = text_.at(number.begin);
  if (!first.is_digit()) return is_roman_numeral(word) || (word.size() == 1 && first.is_lower());
  const Offset end = text_.skip(number.begin, Class::digit);
  return end <= text_.after(first).end && (end == number.end || text_.at(end).code == '.') &&
         word.size() <= 6;
}

}  // namespace tagline::tokenizer
