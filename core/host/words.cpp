#include "core/host/words.hpp"

#include <algorithm>

namespace tagline::core {
namespace {

Cuts cut_at_spaces(std::span<const std::string_view> texts) {
  constexpr std::string_view spaces = " \t\r\n";
  Cuts cuts;
  for (const auto text : texts) {
    for (std::size_t begin = text.find_first_not_of(spaces); begin != std::string_view::npos;) {
      const std::size_t end = std::min(text.find_first_of(spaces, begin), text.size());
      cuts.tokens.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
      begin = text.find_first_not_of(spaces, end);
    }
    cuts.sentences.document_starts.push_back(cuts.sentences.document_starts.back() + 1);
    cuts.sentences.sequence_starts.push_back(static_cast<std::uint32_t>(cuts.tokens.size()));
  }
  return cuts;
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
  const Cuts cuts =
      tokenizer != nullptr ? tokenizer->cut(texts, scratch, context) : cut_at_spaces(texts);
  ViewData view;
  LayerData words;
  for (std::uint32_t text = 0; text < texts.size(); ++text) {
    const auto past = cuts.sentences.sequence_starts[cuts.sentences.document_starts[text + 1]];
    for (const auto token : Indices(view.sequence_starts.back(), past)) {
      const auto [begin, end] = cuts.tokens[token];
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

}  // namespace tagline::core
