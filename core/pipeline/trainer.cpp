#include "core/pipeline/trainer.hpp"

#include <algorithm>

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

TrainingSet select(const TrainingSet& set, const std::vector<Range>& runs, Names names) {
  const std::string gold = "(gold)";  // no layer can have this name
  LayerSet all = set.layers;
  all.layers[gold] = set.gold;
  names.push_back(gold);
  std::vector<Slice> slices;
  slices.reserve(runs.size());
  for (const Range run : runs) slices.push_back({&all, run});
  LayerSet selected = Gatherer(slices).gather(names);
  return {selected, selected.find(gold)};
}

}  // namespace

Trainer::Trainer(const Pipeline& pipeline, const Corpora& corpora,
                 std::map<std::string, Blob> previous, const Context& context,
                 TrainStage train_with)
    : pipeline_(&pipeline),
      corpora_(&corpora),
      previous_(std::move(previous)),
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

void Trainer::train() {
  // Stages that only read files go first: they are quick, and a bad file should not wait its turn.
  compile_files();
  for (const std::size_t index : pipeline_->wiring().order()) {
    const Plugin& plugin = pipeline_->stages()[index].hosted->plugin();
    if (plugin.trainer() != nullptr && !plugin.learns_from(TAGLINE_LEARNS_FROM_FILES)) {
      train_stage(index);
    }
  }
}

void Trainer::compile_files() {
  for (const std::size_t index : pipeline_->wiring().order()) {
    const Plugin& plugin = pipeline_->stages()[index].hosted->plugin();
    if (plugin.learns_from(TAGLINE_LEARNS_FROM_FILES)) train_stage(index);
  }
}

void Trainer::train_stage(std::size_t index) {
  HostedStage& stage = *pipeline_->stages()[index].hosted;
  const TrainingJob job = job_for(index);
  const Stopwatch stopwatch;
  stage.load(train_with_(stage, job), *context_);
  if (!job.train) return;
  const View view = job.train->layers.root->get();
  context_->note(fmt::format("{} ({}): learnt from {} sentences, {} tokens, in {:.1f} s",
                             stage.name(), stage.plugin().name(), view.sequences().size(),
                             view.unit_count(), stopwatch.seconds()));
}

TrainingJob Trainer::job_for(std::size_t index) {
  const PipelineStage& stage = pipeline_->stages()[index];
  TrainingJob job{.task = stage.name(), .seed = pipeline_->seed()};
  job.tokenize = [this](std::span<const std::string_view> texts) {
    return words_of(texts, pipeline_->tokenizer(), *context_);
  };
  if (previous_.contains(stage.name())) job.previous = previous_.at(stage.name());

  const Names data = training_data(stage, *corpora_);
  if (data.size() == 1) {
    job.train = set_for(index, data[0], Split::train);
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

TrainingSet Trainer::set_for(std::size_t index, const std::string& data, Split split) {
  const Dataset& dataset = corpora_->at(data).splits.at(split);
  Labelled& labelled =
      labelled_.try_emplace({data, split}, Labelled{&dataset, dataset.inputs(pipeline_->inputs())})
          .first->second;
  Wants wants;
  pipeline_->wiring().add_reads(index, wants);
  for (const Step& step : pipeline_->wiring().plan(wants)) label(steps_.at(step.stage), labelled);
  const auto& learn = pipeline_->stages()[index].learn;
  return {labelled.layers, learn ? dataset.columns().find(learn->column) : nullptr};
}

void Trainer::label(const Step& step, Labelled& target) {
  const PipelineStage& stage = pipeline_->stages()[step.stage];
  // A dataset's words are normalised as it is read.
  if (stage.hosted.get() == pipeline_->tokenizer() || !target.done.insert(step.stage).second)
    return;

  if (stage.learn && pipeline_->jackknife() > 0) {
    const Dataset& teacher = corpora_->at(stage.learn->data).splits.at(Split::train);
    const auto folds = plan_folds(target.dataset->view(), target.dataset->sentence_hashes(),
                                  teacher.sentence_hashes(), pipeline_->jackknife());
    if (!folds.empty()) {
      label_by_folds(step, folds, target);
      return;
    }
  }
  StageScratch scratch;
  stage.hosted->run(target.layers, step.wanted, scratch, *context_);
}

void Trainer::label_by_folds(const Step& step, const std::vector<Fold>& folds, Labelled& target) {
  const HostedStage& stage = *pipeline_->stages()[step.stage].hosted;
  if (std::ranges::any_of(folds, [](const Fold& fold) { return fold.teachers.empty(); })) {
    throw stage.setup().place.failure(
        "stage '{}' has too few distinct sentences to be jackknifed for the stages that read it; "
        "add data, or set 'jackknife: 0'",
        stage.name());
  }
  const TrainingJob full_job = job_for(step.stage);
  const Names reads = reads_of(stage);
  const Stopwatch stopwatch;

  std::vector<LayerSet> parts(folds.size());
  context_->workers().parallel_for(static_cast<std::uint32_t>(folds.size()), [&](std::uint32_t i) {
    std::optional<HostedStage> stand_in;
    if (folds[i].overlaps) {
      TrainingJob job = full_job;
      job.task = fmt::format("{}, fold {} of {}", stage.name(), i + 1, folds.size());
      job.train = select(*full_job.train, folds[i].teachers, reads);
      stand_in.emplace(stage.plugin(), stage.setup(), *context_);
      stand_in->load(train_with_(*stand_in, job), *context_);
    }
    parts[i] = Gatherer({{&target.layers, folds[i].sentences}}).gather(reads);
    StageScratch scratch;
    (stand_in ? *stand_in : stage).run(parts[i], step.wanted, scratch, *context_);
  });

  Gatherer gatherer(wholes(parts));
  gatherer.reuse(stage.view_in(parts[0]), stage.view_in(target.layers));
  Names written;
  for (const Port& port : stage.ports()) written.push_back(port.layer);
  target.layers.layers.merge(gatherer.gather(written).layers);
  context_->note(fmt::format("{} ({}): jackknifed {} of {} folds in {:.1f} s", stage.name(),
                             stage.plugin().name(), std::ranges::count_if(folds, &Fold::overlaps),
                             folds.size(), stopwatch.seconds()));
}

}  // namespace tagline::core
