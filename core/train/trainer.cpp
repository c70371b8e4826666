#include "core/train/trainer.hpp"

#include <algorithm>
#include <tagline/labels/tags.hpp>

#include "core/base/stopwatch.hpp"
#include "core/batch/gather.hpp"
#include "core/host/words.hpp"

namespace tagline::core {
namespace {

Names reads_of(const HostedStage& stage) {
  Names names;
  for (const Read& read : stage.reads()) names.push_back(read.layer);
  return names;
}

LayerSet gather_runs(const LayerSet& set, const std::vector<Range>& runs, const Names& names) {
  std::vector<Slice> slices;
  slices.reserve(runs.size());
  for (const Range run : runs) slices.push_back({&set, run});
  return Gatherer(slices).gather(names);
}

std::string_view type_of_span(Layer spans, std::uint32_t sentence, Range words) {
  std::string_view type = labels::unknown_label;
  for (const auto item : spans.items(sentence)) {
    const Range range = spans.range(item);
    if (range.begin == words.begin && range.end == words.end) type = spans.name(item);
  }
  return type;
}

// Gives each unit of a derived view the type of the span that covers the same words, if one does.
// A label is as a span of one word.
LayerPtr labels_on_view(Layer gold, const ViewPtr& view) {
  LayerData data;
  for (const auto sequence : view->get().sequences()) {
    for (const auto unit : view->get().sequence(sequence)) {
      const Range words = root_range(view->get(), {unit, unit + 1});
      std::string_view label = labels::unknown_label;
      if (gold.kind() == Kind::labels) {
        if (words.end == words.begin + 1) label = gold.text(words.begin);
      } else {
        label = type_of_span(gold, root_sequence(view->get(), sequence), words);
      }
      data.symbols.push_back(data.dictionary.intern(label));
    }
  }
  return seal(std::move(data), view);
}

}  // namespace

TrainingSet Trainer::select(const TrainingSet& set, const std::vector<Range>& runs, Names names) {
  const std::string gold = "(gold)";  // no layer can have this name
  LayerSet all = set.layers;
  all.layers[gold] = set.gold;
  names.push_back(gold);
  LayerSet selected = gather_runs(all, runs, names);
  return {selected, selected.find(gold)};
}

Trainer::Trainer(const Pipeline& pipeline, const Corpora& corpora, const Context& context,
                 TrainStage train_with)
    : pipeline_(&pipeline),
      corpora_(&corpora),
      continuation_(pipeline),
      context_(&context),
      train_with_(std::move(train_with)) {
  if (!train_with_) {
    train_with_ = [&context](const HostedStage& stage, const TrainingJob& job) {
      return stage.train(job, context);
    };
  }
  Wants wants;
  for (std::size_t index = 0; index < pipeline.stages().size(); ++index) {
    if (!training_data(pipeline.stages()[index], corpora).empty()) {
      pipeline.wiring().add_reads(index, wants);
    }
  }
  for (const Step& step : pipeline.wiring().plan(wants)) steps_.emplace(step.stage, step);
}

void Trainer::train(Scores scores) {
  for (const auto& warning : continuation_.warnings()) context_->warn(warning);
  // Stages that only read files go first: they are quick, and a bad file should not wait its turn.
  compile_files();
  for (const std::size_t index : pipeline_->wiring().order()) {
    const HostedStage& stage = *pipeline_->stages()[index].hosted;
    if (stage.plugin().needs_blob() && !stage.blob()) {
      train_stage(index);
    }
  }
  calibrate(scores);
}

void Trainer::compile_files() {
  for (const std::size_t index : pipeline_->wiring().order()) {
    const HostedStage& stage = *pipeline_->stages()[index].hosted;
    if (stage.plugin().learns_from(TAGLINE_LEARNS_FROM_FILES) && !stage.blob()) train_stage(index);
  }
}

void Trainer::train_stage(std::size_t index) {
  HostedStage& stage = *pipeline_->stages()[index].hosted;
  if (continuation_.keeps(stage.name())) return continuation_.restore(stage, *context_);
  const TrainingJob job = job_for(index);
  const Stopwatch stopwatch;
  stage.load(train_with_(stage, job), *context_);
  if (!job.train) return;
  const View view = job.train->layers.root->get();
  context_->note(fmt::format("{} ({}): {} {} sentences, {} tokens, in {:.1f} s", stage.name(),
                             stage.plugin().name(), job.previous ? "continued on" : "learnt from",
                             view.sequences().size(), view.unit_count(), stopwatch.seconds()));
}

TrainingJob Trainer::job_for(std::size_t index) {
  const PipelineStage& stage = pipeline_->stages()[index];
  TrainingJob job{.task = stage.name(), .seed = pipeline_->seed(), .tokenize = tokenize()};
  job.previous = continuation_.blob_of(stage.name());

  const Names data = training_data(stage, *corpora_);
  if (data.size() == 1) {
    job.train = set_for(index, data[0], Split::train);
    if (weighted_.contains(data[0])) job.copies = weighted_.at(data[0]).copies;
    if (stage.hosted->uses_dev() && corpora_->at(data[0]).spec.has(Split::dev)) {
      job.dev = set_for(index, data[0], Split::dev);
    }
  } else if (!data.empty()) {
    std::vector<LayerSet> sets;
    sets.reserve(data.size());
    for (const auto& name : data) sets.push_back(set_for(index, name, Split::train).layers);
    job.train = {Gatherer(wholes(sets)).gather(reads_of(*stage.hosted))};
  }
  return job;
}

Tokenize Trainer::tokenize() const {
  return [this](std::span<const std::string_view> texts) {
    return words_of(texts, pipeline_->tokenizer(), *context_);
  };
}

Trainer::Labelled& Trainer::labelled(const std::string& data, Split split) {
  if (const auto made = labelled_.find({data, split}); made != labelled_.end()) return made->second;
  const Dataset* dataset = &corpora_->at(data).splits.at(split);
  if (auto repeated = split == Split::train ? repeat_by_weight(*dataset) : std::nullopt) {
    dataset = &weighted_.emplace(data, std::move(*repeated)).first->second.dataset;
  }
  return labelled_
      .try_emplace({data, split}, Labelled{dataset, dataset->inputs(pipeline_->inputs())})
      .first->second;
}

TrainingSet Trainer::set_for(std::size_t index, const std::string& data, Split split) {
  const PipelineStage& stage = pipeline_->stages()[index];
  Wants wants;
  pipeline_->wiring().add_reads(index, wants);
  std::erase_if(wants, [&](const auto& want) {
    return split == Split::train &&
           std::ranges::all_of(stage.hosted->reads(), [&](const Read& read) {
             return read.layer != want.first || read.has(TAGLINE_READ_HELD_OUT);
           });
  });
  if (stage.derived) return derived_set(index, wants, split);
  const LayerSet& columns = labelled(data, split).dataset->columns();
  LayerSet replacements;
  for (const Target& input : stage.gold_inputs)
    replacements.layers[input.layer] = columns.find(input.gold.column);
  return {layers_for(wants, data, split, replacements),
          stage.learn ? columns.find(stage.learn->column) : nullptr};
}

LayerSet Trainer::layers_for(const Wants& wants, const std::string& data, Split split,
                             const LayerSet& replacements) {
  Labelled& shared = labelled(data, split);
  // What follows from replaced layers is for one stage alone.
  Labelled own{shared.dataset, shared.dataset->inputs(pipeline_->inputs())};
  Names given = pipeline_->provided_by(data);
  for (const auto& [name, layer] : replacements.layers) {
    own.layers.layers[name] = layer;
    given.push_back(name);
  }
  const bool is_shared = replacements.layers.empty();
  Labelled& set = is_shared ? shared : own;
  for (const Step& step : pipeline_->wiring().plan(wants, given))
    label(is_shared ? steps_.at(step.stage) : step, set);
  return set.layers;
}

const Taught& Trainer::derived_gold(std::size_t label_source, Split split) {
  if (const auto done = derived_.find({label_source, split}); done != derived_.end())
    return done->second;
  const PipelineStage& stage = pipeline_->stages()[label_source];
  Taught result =
      stage.hosted->teach(set_for(label_source, stage.learn->data, split), tokenize(), *context_);
  if (result.kept.empty()) {
    throw stage.learn->place.failure("{} could use none of the {} split of data '{}'",
                                     stage.hosted->title(), name_of(split), stage.learn->data);
  }
  return derived_[{label_source, split}] = std::move(result);
}

TrainingSet Trainer::derived_set(std::size_t index, const Wants& wants, Split split) {
  const PipelineStage& stage = pipeline_->stages()[index];
  const Taught& gold = derived_gold(stage.derived->label_source, split);
  LayerSet replacements;
  for (const Node& item : stage.derived->train_on.items)
    replacements.layers[item.key] = gold.layers.find(item.text);
  const LayerSet layers = layers_for(wants, stage.learn->data, split, replacements);

  Names reads;
  for (const Read& read : stage.hosted->reads()) {
    if (split != Split::train || !read.has(TAGLINE_READ_HELD_OUT)) reads.push_back(read.layer);
  }
  TrainingSet kept = select({layers, gold.layers.find(stage.derived->layer)}, gold.kept, reads);
  const ViewPtr view = stage.hosted->view_in(kept.layers);
  if (view->parent()) kept.gold = labels_on_view(kept.gold->get(), view);
  return kept;
}

std::vector<std::uint64_t> Trainer::learnt_hashes(const PipelineStage& stage) {
  auto all = labelled(stage.learn->data, Split::train).dataset->sentence_hashes();
  if (!stage.derived) return all;
  std::vector<std::uint64_t> kept;
  for (const Range run : derived_gold(stage.derived->label_source, Split::train).kept) {
    kept.insert(kept.end(), all.begin() + run.begin, all.begin() + run.end);
  }
  return kept;
}

void Trainer::label(Step step, Labelled& target) {
  const PipelineStage& stage = pipeline_->stages()[step.stage];
  // A dataset's words are normalised as it is read.
  if (stage.hosted.get() == pipeline_->tokenizer() || !target.done.insert(step.stage).second)
    return;
  for (std::size_t port = 0; port < step.wanted.size(); ++port) {
    const bool is_provided =
        target.dataset->provided().find(stage.hosted->ports()[port].layer) != nullptr;
    if (is_provided) step.wanted[port] = TAGLINE_WANT_NOTHING;
  }

  if (stage.learn && pipeline_->jackknife() > 0 && !continuation_.keeps(stage.name())) {
    const auto folds = plan_folds(target.dataset->view(), target.dataset->sentence_hashes(),
                                  learnt_hashes(stage), pipeline_->jackknife());
    if (std::ranges::any_of(folds, [](const Fold& fold) { return fold.remaining.empty(); })) {
      context_->warn(fmt::format(
          "stage '{}' has too few distinct sentences to be jackknifed, so the stages that read it "
          "will trust it too much; add data",
          stage.name()));
    } else if (!folds.empty()) {
      label_by_folds(step, folds, target);
      return;
    }
  }
  StageScratch scratch;
  stage.hosted->run(target.layers, step.wanted, scratch, *context_);
}

void Trainer::label_by_folds(const Step& step, const std::vector<Fold>& folds, Labelled& target) {
  const HostedStage& stage = *pipeline_->stages()[step.stage].hosted;
  const TrainingJob full_job = job_for(step.stage);
  const Names reads = reads_of(stage);
  const Stopwatch stopwatch;

  std::vector<LayerSet> parts(folds.size());
  context_->workers().parallel_for(static_cast<std::uint32_t>(folds.size()), [&](std::uint32_t i) {
    std::optional<HostedStage> stand_in;
    if (folds[i].overlaps) {
      TrainingJob job = full_job;
      job.task = fmt::format("{}, fold {} of {}", stage.name(), i + 1, folds.size());
      job.train = select(*full_job.train, folds[i].remaining, reads);
      stand_in.emplace(stage.plugin(), stage.setup(), *context_);
      stand_in->load(train_with_(*stand_in, job), *context_);
    }
    parts[i] = gather_runs(target.layers, folds[i].stretches, reads);
    StageScratch scratch;
    (stand_in ? *stand_in : stage).run(parts[i], step.wanted, scratch, *context_);
  });

  Gatherer gatherer(in_original_order(folds, parts));
  gatherer.reuse(stage.view_in(parts[0]), stage.view_in(target.layers));
  Names written;
  for (const Port& port : stage.ports()) written.push_back(port.layer);
  target.layers.layers.merge(gatherer.gather(written).layers);
  context_->note(fmt::format("{} ({}): jackknifed {} of {} folds in {:.1f} s", stage.name(),
                             stage.plugin().name(), std::ranges::count_if(folds, &Fold::overlaps),
                             folds.size(), stopwatch.seconds()));
}

}  // namespace tagline::core
