#pragma once

#include <cstddef>
#include <optional>
#include <tagline/abilities.hpp>
#include <vector>

#include "rules.hpp"
#include "token.hpp"

namespace tagline::tokenizer {

// Groups tokens into sentences. A token that may end one is judged when the next word comes, since
// closing quotes, brackets and emoticons may lie between.
class SentenceSplitter {
 public:
  // Far above any real sentence; it bounds the memory of the stages that follow.
  static constexpr std::size_t max_tokens = 2000;

  SentenceSplitter(Text text, const Rules& rules, std::vector<Range>& buffer, Sentences& out)
      : text_(text), rules_(&rules), sentence_(&buffer), out_(&out) {
    buffer.clear();
  }

  void add(Token token);
  void finish();

 private:
  void await_judgement(Role ending);
  void judge_ending(Token next);
  bool follows_blank_line(Token token) const;
  bool closes(Token token) const;
  bool starts_sentence(Token token) const;
  bool is_opener(Offset word) const;
  bool is_list_number() const;

  Text text_;
  const Rules* rules_;
  std::vector<Range>* sentence_;
  Sentences* out_;
  std::optional<Role> ending_;  // of the token that awaits judgement
  bool is_closed_ = false;      // whether a quote or bracket has closed since that token
};

}  // namespace tagline::tokenizer
