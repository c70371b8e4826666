#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tagline/abilities.hpp>
#include <vector>

#include "rules.hpp"
#include "token.hpp"

namespace tagline::tokenizer {

// Groups tokens into sentences. A token that may end one is judged when the next word comes, since
// closing quotes, brackets, citation marks and emoticons may lie between.
class SentenceSplitter {
 public:
  // Far above any real sentence; it bounds the memory of the stages that follow.
  static constexpr std::size_t max_tokens = 2000;

  using Take = std::function<void(std::span<Range>)>;

  // `breaks` are the line ends that end a sentence, and then the text's end.
  SentenceSplitter(Text text, const Rules& rules, std::span<const Offset> breaks,
                   std::vector<Range>& buffer, const Take& take)
      : text_(text), rules_(&rules), break_(breaks.begin()), sentence_(&buffer), take_(&take) {
    buffer.clear();
  }

  void add(Token token) {
    if (token.begin >= *break_) pass_break(token);
    if (sentence_->size() == max_tokens) finish();
    if (ending_ || token.role != Role::word) weigh(token);
    sentence_->push_back({token.begin, token.end});
  }
  void finish();

 private:
  void pass_break(Token next);
  void weigh(Token token);
  void await_judgement(Token token, Role ending);
  void judge_ending(Token next);
  void track_quotes(Token token);
  bool closes(Token token) const;
  bool starts_sentence(Token token) const;
  bool goes_on_after_quote(Token next) const;
  bool names_speaker(Token next) const;
  bool is_opener(Offset word) const;
  bool is_list_number() const;

  Text text_;
  const Rules* rules_;
  std::span<const Offset>::iterator break_;
  std::vector<Range>* sentence_;
  const Take* take_;
  std::optional<Role> ending_;  // of the token that awaits judgement
  Offset ending_begin_ = 0;
  Offset last_sentence_ = 0;      // where the one before began, in this paragraph
  bool is_closed_ = false;        // whether a quote or bracket has closed since that token
  Offset citation_end_ = 0;       // the tokens before it are part of a citation mark
  bool is_quote_open_ = false;    // it may have opened in an earlier sentence
  bool does_quote_lead_ = false;  // whether the latest quotation began its sentence
};

}  // namespace tagline::tokenizer
