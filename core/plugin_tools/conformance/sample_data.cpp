#include "core/plugin_tools/conformance/sample_data.hpp"

#include <array>
#include <random>

#include "core/plugin_tools/testing/layer_text.hpp"

namespace tagline::core {
namespace {

struct Phrase {
  const char* words;
  const char* tags;
};
constexpr std::array<Phrase, 14> phrases{{{"Maria Okafor", "B-PER I-PER"},
                                          {"Dr. Holt", "O B-PER"},
                                          {"Gandhiji", "B-PER"},
                                          {"सीता", "B-PER"},
                                          {"flew to Lisbon", "O O B-LOC"},
                                          {"in São Paulo", "O B-LOC I-LOC"},
                                          {"東京", "B-LOC"},
                                          {"the U.S. team", "O B-LOC O"},
                                          {"did n't stay", "O O O"},
                                          {"a well-known sample", "O O O"},
                                          {"at 10:30 ,", "O O O"},
                                          {"\" 🙂 \"", "O O O"},
                                          {"I", "O"},
                                          {".", "O"}}};

SampleSentence sentence_of(std::size_t phrase_count, std::mt19937& random) {
  SampleSentence sentence;
  for (std::size_t i = 0; i < phrase_count; ++i) {
    const Phrase phrase = phrases[random() % phrases.size()];
    for (auto& word : split(phrase.words, ' ')) sentence.words.push_back(std::move(word));
    for (auto& tag : split(phrase.tags, ' ')) sentence.tags.push_back(std::move(tag));
  }
  return sentence;
}

// In the text form of tagline/testing.hpp.
std::string as_text(const SampleSentence& sentence, std::string_view layer, Kind kind) {
  if (kind == Kind::values) return sentence.words[0];
  if (layer == "word" || layer == written_words) return join(sentence.words, " ");
  Names tags = sentence.tags;
  if (layer == "predicted") tags.back() = "O";
  if (layer == "gold.one_type") {
    for (auto& tag : tags) tag = tag.ends_with("LOC") ? "O" : tag;
  }
  if (kind != Kind::spans) return join(tags, " ");
  Names spans;
  for (std::size_t begin = 0, end = 1; begin < tags.size(); begin = end++) {
    while (end < tags.size() && tags[end].starts_with("I-")) ++end;
    if (tags[begin] != "O") {
      spans.push_back(fmt::format("{}[{},{})", tags[begin].substr(2), begin, end));
    }
  }
  return join(spans, " ");
}

}  // namespace

Sample small_sample(std::uint32_t documents, std::uint32_t seed) {
  std::mt19937 random(seed);
  Sample sample(documents);
  for (SampleDocument& document : sample) {
    document.resize(1 + random() % 4);
    for (SampleSentence& sentence : document) sentence = sentence_of(1 + random() % 6, random);
  }
  return sample;
}

Sample huge_sample() {
  Sample sample = small_sample(4500, 1);
  std::uint32_t number = 0;
  for (SampleDocument& document : sample) {
    for (SampleSentence& sentence : document) {
      for (auto& word : sentence.words) word += std::to_string(++number);
    }
  }
  std::mt19937 random(1);
  sample.push_back({sentence_of(1000, random), {{std::string(70'000, 'a')}, {"O"}}});
  return sample;
}

LayerSet layers_of(const Sample& sample, const std::vector<Read>& reads) {
  std::map<std::string, Kind> kinds{{"word", Kind::labels},          {"gold", Kind::labels},
                                    {"gold.one_type", Kind::labels}, {"gold.spans", Kind::spans},
                                    {"gold.values", Kind::values},   {"predicted", Kind::labels}};
  for (const Read& read : reads) {
    const std::uint32_t first_kind = read.kinds & -read.kinds;
    kinds.emplace(read.layer, static_cast<Kind>(first_kind));
  }
  testing::Layers texts;
  for (const auto& [layer, kind] : kinds) {
    auto& sequences = texts[fmt::format("{}:{}", layer, name_of(kind))];
    for (const SampleDocument& document : sample) {
      for (const auto& sentence : document) sequences.push_back(as_text(sentence, layer, kind));
    }
  }
  std::vector<std::uint32_t> starts{0};
  for (const SampleDocument& document : sample) {
    starts.push_back(starts.back() + static_cast<std::uint32_t>(document.size()));
  }
  return parse_layers(texts, std::move(starts));
}

Names texts_of(const Sample& sample) {
  Names texts;
  for (const SampleDocument& document : sample) {
    std::string& text = texts.emplace_back();
    for (const SampleSentence& sentence : document) text += join(sentence.words, " ") + " ";
  }
  return texts;
}

}  // namespace tagline::core
