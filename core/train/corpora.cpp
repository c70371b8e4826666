#include "core/train/corpora.hpp"

#include <algorithm>

#include "core/batch/gather.hpp"
#include "core/data/data_check.hpp"
#include "core/host/words.hpp"
#include "core/train/continuation.hpp"
#include "core/train/seen_sentences.hpp"

namespace tagline::core {
namespace {

void add_once(Names& names, const std::string& name) {
  if (!contains(names, name)) names.push_back(name);
}

void use_gold(const GoldColumn& gold, Corpus& corpus) {
  const Names offered = corpus.spec.offered_columns();
  if (!contains(offered, gold.column)) {
    throw gold.place.failure("data '{}' has no column '{}'{}", gold.data, gold.column,
                             suggest(gold.column, offered));
  }
  add_once(corpus.gold_columns, gold.column);
}

// Adds the input columns that a stage will be trained on.
void use_inputs(const Pipeline& pipeline, std::size_t index, const Corpus& corpus, Names& columns) {
  const HostedStage& stage = *pipeline.stages()[index].hosted;
  if (!corpus.spec.has(Split::train)) {
    throw corpus.spec.place.failure("data '{}' needs 'train: FILE', as stage '{}' learns from it",
                                    corpus.spec.name, stage.name());
  }
  Wants wants;
  for (const Read& read : stage.reads()) {
    if (stage.uses_dev() || !read.has(TAGLINE_READ_HELD_OUT)) {
      wants[read.layer] = TAGLINE_WANT_SYMBOLS;
    }
  }
  for (const auto& input : inputs_for(pipeline, wants)) {
    if (!contains(corpus.spec.offered_columns(), input)) {
      throw corpus.spec.place.failure(
          "data '{}' has no column '{}', an input that stage '{}' needs in order to learn from it",
          corpus.spec.name, input, stage.name());
    }
    add_once(columns, input);
  }
}

// A tokenizer that learns from files does so before any corpus is read, and one that learns from
// text before the dev and test splits are.
void train_tokenizer(const Pipeline& pipeline, std::uint32_t source, const Corpora& corpora,
                     const Context& context) {
  const auto stage = std::ranges::find(pipeline.stages(), "word", &PipelineStage::name);
  if (pipeline.tokenizer() == nullptr || !stage->learns_from(source)) return;
  if (source == TAGLINE_LEARNS_FROM_TEXT) {
    const Continuation continuation(pipeline);
    if (continuation.keeps(stage->name())) return continuation.restore(*stage->hosted, context);
  }
  TrainingJob job{.task = stage->name(), .seed = pipeline.seed(), .tokenize = [&](auto texts) {
                    return words_of(texts, nullptr, context);
                  }};
  std::vector<LayerSet> written;
  for (const auto& [name, corpus] : corpora) {
    const auto train = corpus.splits.find(Split::train);
    if (train == corpus.splits.end()) continue;
    // The other stages will learn from the tokens that it gave untrained, so it must stay so.
    if (train->second.was_raw() && !corpus.gold_columns.empty()) return;
    if (!train->second.was_raw() && contains(stage->fit, name)) {
      written.push_back(train->second.columns());
    }
  }
  if (source == TAGLINE_LEARNS_FROM_TEXT) {
    if (written.empty()) return;
    job.train = {written.size() == 1 ? written[0] : Gatherer(wholes(written)).gather({"word"})};
  }
  stage->hosted->load(stage->hosted->train(job, context), context);
}

void read_split(const Pipeline& pipeline, Split split, Names columns, Corpus& corpus,
                const Context& context) {
  if (!corpus.spec.has(split)) return;
  for (const auto& column : corpus.gold_columns) add_once(columns, column);
  // Labelling may read inputs that training does not.
  for (const auto& input : pipeline.inputs()) {
    if (input == "word" || contains(columns, input) || corpus.gold_columns.empty()) continue;
    if (contains(corpus.spec.offered_columns(), input)) columns.push_back(input);
  }
  const std::vector<DataFile>& files = corpus.spec.files.at(split);
  const Dataset& dataset =
      corpus.splits.try_emplace(split, corpus.spec, files, columns, pipeline.tokenizer(), context)
          .first->second;
  if (split == Split::train && dataset.view().unit_count() == 0) {
    throw files[0].place.failure("{} holds no sentences, so there is nothing to learn from",
                                 files[0].path);
  }
}

bool is_fitted(const PipelineStage& stage) {
  return stage.learns_from(TAGLINE_LEARNS_FROM_TEXT) && stage.hosted->plugin().needs_blob();
}

void warn_of_faults(const Corpus& corpus, const Context& context) {
  if (corpus.gold_columns.empty()) return;
  const Survey survey = survey_splits(corpus.splits, corpus.gold_columns);
  for (const DataProblem& problem : diagnose(survey, corpus.spec.name)) {
    if (!problem.is_slight) context.warn(problem.message);
  }
}

// Where there was a choice.
void note_columns(const DataSpec& spec, const Context& context) {
  if (!spec.columns.empty() || !spec.has(Split::train)) return;
  const DataFile& file = spec.files.at(Split::train)[0];
  if (const Names columns = spec.read_options(file.path, {}).columns; columns.size() > 2) {
    context.note(fmt::format("{}: read as the columns {}", file.path, join(columns, ",")));
  }
}

}  // namespace

Names check_stage_files(const Pipeline& pipeline) {
  Names paths;
  for (const PipelineStage& stage : pipeline.stages()) {
    if (stage.frozen) continue;
    const Names own = check_option_files(stage.hosted->plugin(), stage.hosted->setup().options);
    paths.insert(paths.end(), own.begin(), own.end());
    if (stage.continue_from) stage.continue_from->as_existing_file();
  }
  return paths;
}

bool needs_corpora(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline.stages(), [](const PipelineStage& stage) {
    return stage.learn || is_fitted(stage);
  });
}

Names training_data(const PipelineStage& stage, const Corpora& corpora) {
  if (stage.learn) return {stage.learn->data};
  if (!is_fitted(stage)) return {};
  Names names = stage.fit;
  std::erase_if(names, [&](const auto& name) { return !corpora.at(name).spec.has(Split::train); });
  if (names.empty()) {
    throw stage.hosted->setup().place.failure(
        "{} is fitted on training text, but has none; add an entry with 'train' under 'data'",
        stage.hosted->title());
  }
  return names;
}

Corpora load_corpora(const Pipeline& pipeline, const Context& context) {
  Corpora corpora;
  for (const auto& name : pipeline.data_names()) {
    corpora[name].spec = pipeline.data(name);
    corpora[name].spec.check_files_exist();
  }
  check_stage_files(pipeline);
  std::map<std::string, Names> inputs;
  for (std::size_t index = 0; index < pipeline.stages().size(); ++index) {
    const PipelineStage& stage = pipeline.stages()[index];
    if (stage.learn) use_gold(*stage.learn, corpora.at(stage.learn->data));
    for (const Target& target : stage.compare) use_gold(target.gold, corpora.at(target.gold.data));
    for (const auto& name : training_data(stage, corpora)) {
      use_inputs(pipeline, index, corpora.at(name), inputs[name]);
    }
  }

  train_tokenizer(pipeline, TAGLINE_LEARNS_FROM_FILES, corpora, context);
  for (auto& [name, corpus] : corpora)
    read_split(pipeline, Split::train, inputs[name], corpus, context);
  train_tokenizer(pipeline, TAGLINE_LEARNS_FROM_TEXT, corpora, context);
  for (auto& [name, corpus] : corpora) {
    for (const Split split : {Split::dev, Split::test}) {
      read_split(pipeline, split, inputs[name], corpus, context);
    }
    note_columns(corpus.spec, context);
    warn_of_faults(corpus, context);
  }
  warn_of_seen_sentences(pipeline, corpora, context);
  return corpora;
}

}  // namespace tagline::core
