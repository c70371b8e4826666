#include "core/host/words.hpp"

#include <algorithm>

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
      const auto [begin, end] = tokenization.tokens[token];
      words.symbols.push_back(words.dictionary.intern(texts[text].substr(begin, end - begin)));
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
  Tokenization tokenization;
  auto& documents = tokenization.sentences.document_starts;
  auto& sentences = tokenization.sentences.sequence_starts;
  std::uint32_t reached = 0;  // in the current text
  const auto advance_to = [&](std::size_t text) {
    if (text >= documents.size()) reached = 0;
    documents.resize(text + 1, static_cast<std::uint32_t>(sentences.size() - 1));
  };
  Callback add{
      &call, [&](std::uint32_t text, std::uint32_t count, const Range* tokens) {
        if (text >= texts.size() || text + 1 < documents.size()) {
          throw call.fault("it tokenized the texts out of order");
        }
        advance_to(text);
        const auto is_boundary = [whole = texts[text]](std::uint32_t at) {
          return at == whole.size() || starts_code_point(whole[at]);
        };
        for (const Range token : std::span(tokens, count)) {
          if (token.begin < reached || token.end <= token.begin || token.end > texts[text].size() ||
              !is_boundary(token.begin) || !is_boundary(token.end)) {
            throw call.fault("it gave a token that is empty, out of order or out of range");
          }
          reached = token.end;
        }
        tokenization.tokens.insert(tokenization.tokens.end(), tokens, tokens + count);
        if (count > 0) sentences.push_back(static_cast<std::uint32_t>(tokenization.tokens.size()));
      }};
  const tagline_cuts raw{sizeof raw, &add, decltype(add)::invoke};
  const auto raw_texts = abi_strings(texts);
  call.finish(plugin_.tokenizer()->cut(instance_.get(), call.host(),
                                       static_cast<std::uint32_t>(texts.size()), raw_texts.data(),
                                       &raw, scratch.slot(plugin_)));
  advance_to(texts.size());
  return tokenization;
}

}  // namespace tagline::core
