#include "core/train/corpora.hpp"

#include <algorithm>

#include "core/batch/gather.hpp"
#include "core/batch/span_tags.hpp"
#include "core/data/data_check.hpp"
#include "core/data/joint_columns.hpp"
#include "core/data/label_columns.hpp"
#include "core/data/raw_text.hpp"
#include "core/host/words.hpp"
#include "core/train/continuation.hpp"
#include "core/train/seen_sentences.hpp"

namespace tagline::core {
namespace {

void use_gold(const GoldColumn& gold, Corpus& corpus) {
  const Names offered = corpus.spec.offered_columns();
  for (const auto& column : columns_in(gold.column)) {
    if (!contains(offered, column)) {
      throw gold.place.failure("data '{}' has no column '{}'{}", gold.data, column,
                               suggest(column, offered));
    }
    add_once(corpus.gold_columns, column);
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
// text before the dev and test splits are. Returns whether it has learnt.
bool train_tokenizer(const Pipeline& pipeline, std::uint32_t source, const Corpora& corpora,
                     const Context& context) {
  const auto stage = std::ranges::find(pipeline.stages(), "word", &PipelineStage::name);
  if (pipeline.tokenizer() == nullptr || !stage->learns_from(source)) return false;
  if (source == TAGLINE_LEARNS_FROM_TEXT) {
    const Continuation continuation(pipeline);
    if (continuation.keeps(stage->name())) {
      continuation.restore(*stage->hosted, context);
      return false;
    }
  }
  TrainingJob job{.task = stage->name(), .seed = pipeline.seed(), .tokenize = [&](auto texts) {
                    return words_of(texts, nullptr, context);
                  }};
  const Names reads = transformed(stage->hosted->reads(), &Read::layer);
  const bool reads_text = contains(reads, spaces_before) || contains(reads, whole_tokens);
  std::vector<LayerSet> written;
  for (const auto& [name, corpus] : corpora) {
    const auto train = corpus.splits.find(Split::train);
    if (train == corpus.splits.end()) continue;
    if (!train->second.was_raw() && contains(stage->fit, name)) {
      written.push_back(train->second.columns());
      if (reads_text) {
        add_text_layers(rebuild_text(train->second, SequenceEnd::sentence, context.warner()),
                        written.back());
      }
    }
  }
  if (source == TAGLINE_LEARNS_FROM_TEXT) {
    if (written.empty()) return false;
    job.train = {written.size() == 1 ? written[0] : Gatherer(wholes(written)).gather(reads)};
  }
  stage->hosted->load(stage->hosted->train(job, context), context);
  return true;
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

void find_empty_columns(Corpus& corpus, const Context& context) {
  const auto train = corpus.splits.find(Split::train);
  if (train == corpus.splits.end()) return;
  std::size_t count = 0;
  for (const auto& column : corpus.gold_columns) {
    if (is_joint(column)) continue;
    ++count;
    if (is_empty_column(train->second.columns().find(column)->get()))
      corpus.empty_columns.push_back(column);
  }
  if (corpus.empty_columns.empty()) return;
  const std::string fact =
      fmt::format("{}: has only '_' in {}", corpus.spec.files.at(Split::train)[0].path,
                  join(corpus.empty_columns));
  if (corpus.empty_columns.size() == count) {
    throw Failure("{}, so there is nothing to learn; name a column that has labels", fact);
  }
  context.note(fact + ", which is skipped");
}

void warn_of_flat_taggers(const Pipeline& pipeline, const Corpora& corpora,
                          const Context& context) {
  for (const Target& target : pipeline.targets()) {
    const auto& splits = corpora.at(target.gold.data).splits;
    if (pipeline.wiring().find(target.layer)->kinds != TAGLINE_LABELS ||
        !splits.contains(Split::train))
      continue;
    const LayerPtr gold = splits.at(Split::train).columns().find(target.gold.column);
    if (!has_inner_spans(gold)) continue;
    context.warn(fmt::format(
        "'{}' gives each token one label, so it learns only the outermost spans, and not the {} of "
        "{} "
        "that overlap those; it is scored against all. The recipe 'nested' learns them",
        target.layer, gold->data().inner.size(), all_spans(gold)->data().symbols.size()));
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
    for (const Target& input : stage.gold_inputs) use_gold(input.gold, corpora.at(input.gold.data));
    for (const Target& target : stage.compare) use_gold(target.gold, corpora.at(target.gold.data));
    for (const auto& name : training_data(stage, corpora)) {
      use_inputs(pipeline, index, corpora.at(name), inputs[name]);
    }
  }

  train_tokenizer(pipeline, TAGLINE_LEARNS_FROM_FILES, corpora, context);
  for (auto& [name, corpus] : corpora)
    read_split(pipeline, Split::train, inputs[name], corpus, context);
  const bool cuts_anew = train_tokenizer(pipeline, TAGLINE_LEARNS_FROM_TEXT, corpora, context);
  for (auto& [name, corpus] : corpora) {
    // The other stages must learn from the tokens that they will be given.
    if (cuts_anew && corpus.spec.has(Split::train) && corpus.splits.at(Split::train).was_raw()) {
      corpus.splits.clear();
      read_split(pipeline, Split::train, inputs[name], corpus, context);
    }
    for (const Split split : {Split::dev, Split::test}) {
      read_split(pipeline, split, inputs[name], corpus, context);
    }
    note_columns(corpus.spec, context);
    find_empty_columns(corpus, context);
    warn_of_faults(corpus, context);
  }
  warn_of_flat_taggers(pipeline, corpora, context);
  warn_of_seen_sentences(pipeline, corpora, context);
  return corpora;
}

}  // namespace tagline::core
