#include "text_splitter.hpp"

#include "word_splitter.hpp"

namespace tagline::tokenizer {

template <class Add>
void TextSplitter::find_words(Text text, Add add) {
  WordSplitter splitter(text, *rules_, segmenter_, words_);
  for (Offset at = text.skip(0, Class::space); at < text.size();) {
    words_.clear();
    at = text.skip(splitter.split(at), Class::space);
    for (const Token word : words_) add(word);
  }
}

template <class Add>
void TextSplitter::find_tokens(Text text, TokenUnit unit, Add add) {
  if (pattern_ != nullptr) return pattern_->find(text, matcher_, add);
  if (unit == TokenUnit::words) {
    return find_words(text, [&](Token word) { add({word.begin, word.end}); });
  }
  for (Offset at = text.skip(0, Class::space); at < text.size();) {
    const Offset end = text.skip(at, [](Character c) { return !c.is_space(); });
    if (unit == TokenUnit::whitespace) {
      add({at, end});
    } else {
      graphemes_.cut(text.slice(at, end), grapheme_starts_);
      for (std::size_t i = 1; i < grapheme_starts_.size(); ++i) {
        add({at + grapheme_starts_[i - 1], at + grapheme_starts_[i]});
      }
    }
    at = text.skip(end, Class::space);
  }
}

void TextSplitter::find_sentences(Text text, const SentenceSplitter::Take& take) {
  breaks_.clear();
  line_breaks_.find(text, *rules_, breaks_);
  breaks_.push_back(text.size());
  SentenceSplitter sentences(text, *rules_, breaks_, sequence_, take);
  find_words(text, [&](Token word) { sentences.add(word); });
  sentences.finish();
}

void TextSplitter::find_sequence_ends(Text text, SequenceUnit unit) {
  sequence_ends_.clear();
  if (unit == SequenceUnit::sentences) {
    find_sentences(text,
                   [&](std::span<Range> words) { sequence_ends_.push_back(words.back().end); });
  } else if (unit == SequenceUnit::lines) {
    for (Offset end = text.line_end(0); end < text.size(); end = text.line_end(end + 1)) {
      sequence_ends_.push_back(end);
    }
  }
  sequence_ends_.push_back(text.size());
}

void TextSplitter::split(std::string_view source, Tokenization how,
                         const SentenceSplitter::Take& take) {
  const Text text = visible_.read(source);
  const auto hand_on = [&](std::span<Range> tokens) {
    visible_.restore(tokens);
    take(tokens);
  };
  if (how == Tokenization{} && pattern_ == nullptr) return find_sentences(text, hand_on);

  // Sentences are found among words, whatever the tokens are. A token is never split by one's end.
  find_sequence_ends(text, how.sequences);
  sequence_.clear();
  auto end = sequence_ends_.begin();
  find_tokens(text, how.tokens, [&](Range token) {
    if (token.begin >= *end || sequence_.size() == SentenceSplitter::max_tokens) {
      if (!sequence_.empty()) hand_on(sequence_);
      sequence_.clear();
      while (token.begin >= *end) ++end;
    }
    sequence_.push_back(token);
  });
  if (!sequence_.empty()) hand_on(sequence_);
}

}  // namespace tagline::tokenizer
