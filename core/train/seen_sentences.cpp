#include "core/train/seen_sentences.hpp"

#include <algorithm>
#include <set>

#include "core/host/words.hpp"

namespace tagline::core {
namespace {

// Any two corpora may share a few short sentences, such as "Thanks."
constexpr double min_share_of_tokens = 0.01;

// The words as a frozen stage's own tokenizer normalises them, for its hashes are of those.
LayerPtr words_for(const Pipeline& pipeline, std::size_t index, const Dataset& dataset,
                   const Context& context) {
  Wants wants;
  pipeline.wiring().add_reads(index, wants);
  LayerSet layers = dataset.inputs({});
  for (const Step& step : pipeline.wiring().plan(wants)) {
    const PipelineStage& stage = pipeline.stages()[step.stage];
    if (!stage.frozen || stage.hosted->plugin().tokenizer() == nullptr) continue;
    StageScratch scratch;
    if (stage.hosted.get() != pipeline.tokenizer()) {
      normalise_words(*stage.hosted, layers, scratch, context);
    }
    return layers.find(stage.name());
  }
  return layers.find(written_words);
}

// How many of a dataset's sentences a frozen stage learnt; 0 if they are too few to matter.
std::size_t count_seen(const Pipeline& pipeline, std::size_t index, const Dataset& dataset,
                       const Context& context) {
  const std::string_view bytes = pipeline.stages()[index].frozen->learnt_sentences.bytes;
  if (bytes.empty()) return 0;
  const std::span learnt(reinterpret_cast<const std::uint64_t*>(bytes.data()),
                         bytes.size() / sizeof(std::uint64_t));
  const auto hashes =
      hash_sentences(words_for(pipeline, index, dataset, context)->get(), dataset.columns());
  std::size_t sentences = 0;
  double tokens = 0;
  for (const auto sentence : dataset.view().sequences()) {
    if (!std::ranges::binary_search(learnt, hashes[sentence])) continue;
    ++sentences;
    tokens += dataset.view().sequence(sentence).size();
  }
  return tokens >= min_share_of_tokens * dataset.view().unit_count() ? sentences : 0;
}

}  // namespace

void warn_of_seen_sentences(const Pipeline& pipeline, const Corpora& corpora,
                            const Context& context) {
  std::set<std::tuple<std::string, std::string, Split>> warned;
  for (const std::size_t reader : pipeline.wiring().order()) {
    const PipelineStage& learner = pipeline.stages()[reader];
    if (!learner.learn) continue;
    const std::string& data = learner.learn->data;
    Wants wants;
    pipeline.wiring().add_reads(reader, wants);
    for (const Step& step : pipeline.wiring().plan(wants, pipeline.provided_by(data))) {
      const auto& frozen = pipeline.stages()[step.stage].frozen;
      if (!frozen) continue;
      for (const auto& [split, dataset] : corpora.at(data).splits) {
        const std::size_t seen = count_seen(pipeline, step.stage, dataset, context);
        if (seen == 0 || !warned.emplace(frozen->entry, data, split).second) continue;
        const Node& source = pipeline.resolved().at("stages").at(frozen->entry).at("source");
        context.warn(fmt::format(
            "{}the frozen stage '{}' has already seen {} of the {} sentences in the {} split of "
            "data '{}', so {}",
            source.place.prefix(), frozen->entry, seen, dataset.view().sequences().size(),
            name_of(split), data,
            split == Split::train
                ? fmt::format("'{}' will trust it too much; to have it jackknifed, train it here",
                              learner.name())
                : "scores on that split will be too high"));
      }
    }
  }
}

}  // namespace tagline::core
