#include "core/host/words.hpp"

#include <algorithm>

#include "core/formats/multiword.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

Tokenization split_at_spaces(std::span<const std::string_view> texts) {
  constexpr std::string_view spaces = " \t\r\n";
  Tokenization tokenization;
  for (const auto text : texts) {
    for (std::size_t begin = text.find_first_not_of(spaces); begin != std::string_view::npos;) {
      const std::size_t end = std::min(text.find_first_of(spaces, begin), text.size());
      tokenization.tokens.push_back(
          {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
      begin = text.find_first_not_of(spaces, end);
    }
    tokenization.sentences.document_starts.push_back(tokenization.sentences.document_starts.back() +
                                                     1);
    tokenization.sentences.sequence_starts.push_back(
        static_cast<std::uint32_t>(tokenization.tokens.size()));
  }
  return tokenization;
}

// Checks and keeps what a tokenizer gives.
class Cuts {
 public:
  Cuts(Call& call, std::span<const std::string_view> texts) : call_(&call), texts_(texts) {}

  tagline_cuts raw() {
    return {
        sizeof(tagline_cuts), this,
        [](void* context, std::uint32_t text, std::uint32_t count, const Range* tokens) {
          auto& self = *static_cast<Cuts*>(context);
          return self.call_->guard([&] { self.add_sentence(text, {tokens, count}); });
        },
        [](void* context, std::uint32_t token, std::uint32_t count, const tagline_string* words) {
          auto& self = *static_cast<Cuts*>(context);
          return self.call_->guard([&] { self.expand(token, {words, count}); });
        }};
  }

  Tokenization take() {
    advance_to(texts_.size());
    return std::move(result_);
  }

 private:
  void advance_to(std::size_t text) {
    auto& documents = result_.sentences.document_starts;
    if (text >= documents.size()) reached_ = 0;
    documents.resize(text + 1,
                     static_cast<std::uint32_t>(result_.sentences.sequence_starts.size() - 1));
  }

  void expand(std::uint32_t token, std::span<const tagline_string> words) {
    const auto is_word = [](tagline_string word) { return word.size > 0; };
    if (words.size() < 2 || !std::ranges::all_of(words, is_word) ||
        (!expansions_.empty() && token <= expansions_.back().first)) {
      throw call_->fault("it gave a multiword token out of order, or without two words");
    }
    Names& own = expansions_.emplace_back(token, Names()).second;
    for (const tagline_string word : words) own.emplace_back(from_abi(word));
  }

  void add_sentence(std::uint32_t number, std::span<const Range> tokens) {
    if (number >= texts_.size() || number + 1 < result_.sentences.document_starts.size()) {
      throw call_->fault("it tokenized the texts out of order");
    }
    advance_to(number);
    const std::string_view text = texts_[number];
    const auto is_boundary = [&](std::uint32_t at) {
      return at == text.size() || starts_code_point(text[at]);
    };
    for (const Range token : tokens) {
      if (token.begin < reached_ || token.end <= token.begin || token.end > text.size() ||
          !is_boundary(token.begin) || !is_boundary(token.end)) {
        throw call_->fault("it gave a token that is empty, out of order or out of range");
      }
      reached_ = token.end;
    }
    auto plain = tokens.begin();
    for (const auto& [token, words] : expansions_) {
      if (token >= tokens.size()) throw call_->fault("it expanded a token that it did not give");
      result_.tokens.insert(result_.tokens.end(), plain, tokens.begin() + token);
      plain = tokens.begin() + token + 1;
      add_words(text, tokens[token], words);
    }
    expansions_.clear();
    result_.tokens.insert(result_.tokens.end(), plain, tokens.end());
    if (!tokens.empty()) result_.sentences.sequence_starts.push_back(word_count());
  }

  void add_words(std::string_view text, Range token, const Names& words) {
    const std::uint32_t first = word_count();
    for (const std::string& word : words) {
      const Range bytes = take_word(text, token, word, &word == &words.back());
      if (slice(text, bytes) != word) result_.respelt_words.emplace(word_count(), word);
      result_.tokens.push_back(bytes);
    }
    result_.multiword_tokens.push_back({first, word_count()});
  }

  std::uint32_t word_count() const { return static_cast<std::uint32_t>(result_.tokens.size()); }

  Call* call_;
  std::span<const std::string_view> texts_;
  Tokenization result_;
  std::uint32_t reached_ = 0;                                // in the current text
  std::vector<std::pair<std::uint32_t, Names>> expansions_;  // for the next sentence
};

}  // namespace

void normalise_words(const HostedStage& tokenizer, LayerSet& layers, StageScratch& scratch,
                     const Context& context) {
  const std::vector<std::uint8_t> wanted(tokenizer.ports().size(), TAGLINE_WANT_SYMBOLS);
  tokenizer.run(layers, wanted, scratch, context);
}

LayerPtr words_of(std::span<const std::string_view> texts, const HostedStage* tokenizer,
                  const Context& context) {
  StageScratch scratch;
  const Tokenization tokenization =
      tokenizer != nullptr ? tokenizer->tokenize(texts, scratch, context) : split_at_spaces(texts);
  ViewData view;
  LayerData words;
  for (std::uint32_t text = 0; text < texts.size(); ++text) {
    const auto past =
        tokenization.sentences.sequence_starts[tokenization.sentences.document_starts[text + 1]];
    for (const auto token : Indices(view.sequence_starts.back(), past)) {
      const auto respelt = tokenization.respelt_words.find(token);
      words.symbols.push_back(
          words.dictionary.intern(respelt != tokenization.respelt_words.end()
                                      ? respelt->second
                                      : slice(texts[text], tokenization.tokens[token])));
    }
    view.sequence_starts.push_back(past);
    view.document_starts.push_back(text + 1);
  }
  LayerSet layers{seal(std::move(view))};
  layers.layers["word"] = seal(std::move(words), layers.root);
  if (tokenizer != nullptr) normalise_words(*tokenizer, layers, scratch, context);
  return layers.find("word");
}

SequenceEnd sequence_end_of(const HostedStage& tokenizer, const Context& context) try {
  const auto splits = [&](std::string_view text) {
    StageScratch scratch;
    return tokenizer.tokenize({&text, 1}, scratch, context).sentences.sequence_starts.size() != 2;
  };
  if (splits("She came at 9! It was 10.") || splits("她来了。天黑了。"))
    return SequenceEnd::sentence;
  return splits("She came at 9\n\nIt was 10") ? SequenceEnd::line : SequenceEnd::text;
} catch (const Failure&) {
  return SequenceEnd::sentence;  // it need not accept a text that the user never gave it
}

Tokenization HostedStage::tokenize(std::span<const std::string_view> texts, StageScratch& scratch,
                                   const Context& context) const {
  Call call(*this, context);
  Cuts cuts(call, texts);
  const tagline_cuts raw = cuts.raw();
  const auto raw_texts = abi_strings(texts);
  call.finish(plugin_.tokenizer()->cut(instance_.get(), call.host(),
                                       static_cast<std::uint32_t>(texts.size()), raw_texts.data(),
                                       &raw, scratch.slot(plugin_)));
  return cuts.take();
}

}  // namespace tagline::core
