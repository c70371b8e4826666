#include "core/review/selection.hpp"

#include <algorithm>

#include "core/formats/documents_builder.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Later choices change the worth of earlier ones, so more are kept than will be needed.
constexpr std::size_t min_spare = 1000;
constexpr std::size_t max_batches_held = 16;

// A tagger's labels show its doubts about what it left out too, which its spans do not.
Names guesses_among(const Pipeline& pipeline, const Names& layers) {
  Names names;
  for (const auto& layer : layers) {
    const PipelineStage* stage = pipeline.source_of(layer);
    if (stage == nullptr || layer == "word") continue;
    const auto* own = pipeline.wiring().find(stage->name());
    const bool may_have_scores =
        stage->learn || stage->frozen || !stage->hosted->plugin().language().empty();
    if (may_have_scores && own != nullptr && own->view.empty() &&
        (own->kinds == TAGLINE_LABELS || own->kinds == TAGLINE_SPANS)) {
      add_once(names, stage->name());
    }
  }
  if (!names.empty()) return names;
  throw Failure("no tagger writes {}, so there are no scores to choose sentences by", join(layers));
}

Wants scores_of(Names names, const Names& more) {
  names.insert(names.end(), more.begin(), more.end());
  return wants_of_layers(names, TAGLINE_WANT_SCORES);
}

}  // namespace

Selection::Selection(const Model& model, Names layers, std::uint32_t count, const Context& context)
    : layers_(std::move(layers)),
      guesses_(guesses_among(model.pipeline(), layers_)),
      count_(count),
      labeller_(model.pipeline(), scores_of(layers_, guesses_), context) {
  // Sentences that were labelled for another task still lack these labels.
  for (const auto& name : guesses_) {
    const auto& gold = model.pipeline().source_of(name)->learn;
    if (gold) learnt_.push_back(model.sentences(gold->data));
  }
}

bool Selection::is_learnt(std::uint64_t hash) const {
  return !learnt_.empty() && std::ranges::all_of(learnt_, [&](auto sorted) {
    return std::ranges::binary_search(sorted, hash);
  });
}

void Selection::add(const Documents& documents, const LayerSet& labelled) {
  const Layer words = labelled.find("word")->get();
  const LayerPtr normal = labelled.find(normal_words);
  LayerSet features;
  if (const LayerPtr given = labelled.find("attributes")) features.layers["attributes"] = given;
  const auto hashes = hash_sentences(normal ? normal->get() : words, features);
  const auto guesses =
      transformed(guesses_, [&](auto& name) { return labelled.find(name)->get(); });

  LayerSet kept{labelled.root};
  for (const auto& name : layers_) {
    kept.layers[name] = labelled.find(name);
    if (kept.layers[name]) continue;
    throw Failure("{}: has no column '{}'", documents.source, name);
  }
  const std::size_t wanted = count_ + std::max(count_, min_spare);
  const LayerSet* held = nullptr;  // its copy in `sets_`
  const Ranking fresh;
  std::vector<Doubt> doubts;
  for (const auto document : Indices(0, documents.document_count())) {
    for (const auto sentence : sentences_of(documents, document)) {
      doubts.clear();
      add_doubts(words, guesses, sentence, doubts);
      const Indices tokens = sentence_tokens(documents, sentence);
      if (tokens.empty() || fresh.worth_of({.tokens = tokens.size(), .doubts = doubts}) <= bar_ ||
          is_learnt(hashes[sentence]) || !hashes_.insert(hashes[sentence]).second) {
        continue;
      }
      if (held == nullptr) held = &sets_.emplace_back(kept);
      candidates_.push_back({{held, {sentence, sentence + 1}},
                             hashes[sentence],
                             doubts,
                             documents.source,
                             documents.line_of(tokens.first())});
      copy_text(documents, document, candidates_.back());
      // Here, and not at a batch's end, so that the choice does not depend on the batches.
      if (candidates_.size() <= 2 * wanted) continue;
      keep_best(wanted);
      held = nullptr;
    }
  }
  if (sets_.size() > max_batches_held + wanted / min_spare) let_batches_go();
}

void Selection::copy_text(const Documents& documents, std::uint32_t document,
                          Candidate& candidate) {
  const Indices own = sentence_tokens(documents, candidate.slice.sentences.begin);
  for (const Field& field : documents.fields_of(document)) {
    if (field.name == "id") candidate.id = field.json + ',';
  }
  const std::uint32_t start = documents.tokens[own.first()].begin;
  candidate.text = slice(documents.text[document], {start, documents.tokens[own.past() - 1].end});
  for (const auto token : own) {
    const auto [begin, end] = documents.tokens[token];
    candidate.tokens.push_back({begin - start, end - start});
    if (const auto word = documents.respelt_words.find(token);
        word != documents.respelt_words.end())
      candidate.respelt_words.emplace(token - own.first(), word->second);
  }
  const auto& runs = documents.multiword_tokens;
  for (auto run = std::ranges::lower_bound(runs, own.first(), {}, &Range::begin);
       run != runs.end() && run->end <= own.past(); ++run) {
    candidate.multiword_tokens.push_back({run->begin - own.first(), run->end - own.first()});
  }
}

// Leaves them in their ranks.
void Selection::keep_best(std::size_t count) {
  if (candidates_.empty()) return;
  Ranking ranking;
  for (const auto i : Indices(0, candidates_.size())) {
    ranking.add({.sentence = i,
                 .tokens = static_cast<std::uint32_t>(candidates_[i].tokens.size()),
                 .doubts = candidates_[i].doubts});
  }
  std::vector<Candidate> best;
  while (best.size() < std::min(count, candidates_.size())) {
    const Ranking::Entry entry = *ranking.next();
    best.push_back(std::move(candidates_[entry.sentence]));
    if (best.size() == count) bar_ = entry.worth;
  }
  candidates_ = std::move(best);
  hashes_.clear();
  for (const Candidate& candidate : candidates_) hashes_.insert(candidate.hash);
  let_batches_go();
}

// Leaves one set, which holds the candidates and nothing else.
void Selection::let_batches_go() {
  sets_ = {Gatherer(transformed(candidates_, &Candidate::slice)).gather(layers_)};
  for (const auto i : Indices(0, candidates_.size()))
    candidates_[i].slice = {&sets_.front(), {i, i + 1}};
}

Selection::Chosen Selection::take() {
  keep_best(count_);
  DocumentsBuilder builder("the selection", Format::jsonl, {});
  Documents& batch = builder.batch();
  for (const Candidate& candidate : candidates_) {
    const auto first = static_cast<std::uint32_t>(batch.tokens.size());
    builder.add_text(candidate.text);
    for (const Range bytes : candidate.tokens) builder.add_token(bytes, candidate.line);
    for (const auto [begin, end] : candidate.multiword_tokens)
      batch.multiword_tokens.push_back({first + begin, first + end});
    for (const auto& [token, word] : candidate.respelt_words)
      batch.respelt_words[first + token] = word;

    std::string meta = R"("meta":{)" + candidate.id + R"("file":)";
    append_json_string(candidate.file, meta);
    builder.add_fields({{"text"}, {"meta", meta + fmt::format(R"(,"line":{}}})", candidate.line)}});
    builder.end_sentence();
    builder.end_document(candidate.line);
  }
  return {builder.take(), sets_.empty() ? LayerSet{} : sets_.front()};
}

}  // namespace tagline::core
