// Finds held-out predictions for each stage whose scores are seen, and has it calibrate on them.
// It comes after all training, so no stage learns anything other than it would without.
#include <algorithm>
#include <unordered_set>

#include "core/base/stopwatch.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core {
namespace {

// Fewer tokens than this say little about a model's scores.
constexpr std::uint32_t min_held_out_tokens = 1000;
// A stand-in learns from one of at most this many parts of the data, which bounds its cost; but
// from no fewer tokens than this, unless that is over half.
constexpr std::uint32_t max_parts = 8;
constexpr std::uint32_t min_sample_tokens = 4000;
// It is tried on further parts until they have this many tokens.
constexpr std::uint32_t ample_held_out_tokens = 20'000;

bool has_scores_read(const HostedStage& stage, const Step& step) {
  for (std::size_t port = 0; port < step.wanted.size(); ++port) {
    if (step.wanted[port] == TAGLINE_WANT_SCORES && stage.ports()[port].kind != Kind::attributes) {
      return true;
    }
  }
  return false;
}

Names training_reads(const HostedStage& stage) {
  Names names;
  for (const Read& read : stage.reads()) {
    if (!read.has(TAGLINE_READ_HELD_OUT)) names.push_back(read.layer);
  }
  return names;
}

std::uint32_t tokens_in(View view, const std::vector<Range>& runs) {
  std::uint32_t tokens = 0;
  for (const Range run : runs) {
    tokens += view.sequence(run.end - 1).past() - view.sequence(run.begin).first();
  }
  return tokens;
}

// Adds the sentences of `stretch` that are no copy of a learnt one.
void add_unseen(Range stretch, std::span<const std::uint64_t> hashes,
                const std::unordered_set<std::uint64_t>& learnt, std::vector<Range>& runs) {
  for (const auto sentence : Indices(stretch.begin, stretch.end)) {
    if (!learnt.contains(hashes[sentence])) extend_runs(runs, sentence);
  }
}

struct SampleSplit {
  std::vector<Range> sample;
  std::vector<Range> held_out;
};

SampleSplit split_off_sample(const Dataset& dataset) {
  const View view = dataset.view();
  const auto hashes = dataset.sentence_hashes();
  const auto parts = plan_folds(view, hashes, hashes,
                                std::clamp(view.unit_count() / min_sample_tokens, 2U, max_parts));
  if (parts.empty()) return {};
  SampleSplit split{parts[0].stretches};
  std::unordered_set<std::uint64_t> learnt;
  for (const Range run : split.sample) {
    learnt.insert(hashes.begin() + run.begin, hashes.begin() + run.end);
  }
  for (const Fold& part : std::span(parts).subspan(1)) {
    if (tokens_in(view, split.held_out) >= ample_held_out_tokens) break;
    for (const Range stretch : part.stretches) add_unseen(stretch, hashes, learnt, split.held_out);
  }
  return split;
}

}  // namespace

void Trainer::calibrate(Scores scores) {
  Wants wants;
  for (const Target& target : pipeline_->targets()) {
    wants[target.layer] = scores == Scores::seen ? TAGLINE_WANT_SCORES : TAGLINE_WANT_SYMBOLS;
  }
  for (const Step& step : pipeline_->wiring().plan(wants)) {
    const PipelineStage& stage = pipeline_->stages()[step.stage];
    if (!stage.learn || stage.derived || !stage.hosted->wants_calibration() ||
        continuation_.keeps(stage.name()) || !has_scores_read(*stage.hosted, step)) {
      continue;
    }
    // A stage that has learnt from these scores must go on seeing the same.
    const auto learnt = steps_.find(step.stage);
    if (learnt == steps_.end() || !has_scores_read(*stage.hosted, learnt->second)) {
      calibrate_stage(step.stage);
    }
  }
}

std::optional<TrainingSet> Trainer::unseen_dev(std::size_t index) {
  const PipelineStage& stage = pipeline_->stages()[index];
  const auto& splits = corpora_->at(stage.learn->data).splits;
  if (!splits.contains(Split::dev)) return std::nullopt;
  const Dataset& dev = splits.at(Split::dev);
  const auto learnt = learnt_hashes(stage);
  std::vector<Range> runs;
  add_unseen({0, dev.view().sequences().size()}, dev.sentence_hashes(),
             {learnt.begin(), learnt.end()}, runs);
  if (tokens_in(dev.view(), runs) < min_held_out_tokens) return std::nullopt;

  Wants wants;
  pipeline_->wiring().add_reads(index, wants);
  const Names reads = training_reads(*stage.hosted);
  std::erase_if(wants, [&](const auto& want) { return !contains(reads, want.first); });
  const LayerSet layers =
      Labeller(*pipeline_, wants, *context_, dev.provided()).label(dev.columns());
  return select({layers, dev.columns().find(stage.learn->column)}, runs, reads);
}

std::optional<Blob> Trainer::calibrate_stand_in(std::size_t index, TrainingJob held_out) {
  const PipelineStage& stage = pipeline_->stages()[index];
  const Dataset& dataset = *labelled(stage.learn->data, Split::train).dataset;
  const auto [sample, rest] = split_off_sample(dataset);
  if (tokens_in(dataset.view(), rest) < min_held_out_tokens) return held_out.previous;
  TrainingJob job = job_for(index);
  const Names reads = training_reads(*stage.hosted);
  held_out.train = select(*job.train, rest, reads);
  job.task = held_out.task;
  job.train = select(*job.train, sample, reads);
  job.share = static_cast<double>(tokens_in(dataset.view(), sample)) / dataset.view().unit_count();
  // The whole model has given any warning that is due.
  const Context quiet(*context_,
                      {.progress = [&](const Progress& step) { context_->progress(step); }});
  HostedStage stand_in(stage.hosted->plugin(), stage.hosted->setup(), quiet);
  try {
    stand_in.load(stand_in.train(job, quiet), quiet);
  } catch (const Failure& failure) {
    context_->warn(fmt::format(
        "stage '{}' can be calibrated only on a 'dev' file, as a sample of its data cannot be "
        "learnt alone: {}",
        stage.name(), failure.what()));
    return held_out.previous;
  }
  return stand_in.calibrate(held_out, quiet);
}

// A dev split alone often has too few entities, so it refines what the stand-in shows.
void Trainer::calibrate_stage(std::size_t index) {
  HostedStage& stage = *pipeline_->stages()[index].hosted;
  const Stopwatch stopwatch;
  TrainingJob job{.task = stage.name() + ", calibration",
                  .seed = pipeline_->seed(),
                  .previous = continuation_.calibration_of(stage.name()),
                  .tokenize = tokenize()};
  job.previous = calibrate_stand_in(index, job);
  job.train = unseen_dev(index);
  const std::optional<Blob> result = job.train ? stage.calibrate(job, *context_) : job.previous;
  if (result) stage.load_calibration(*result, *context_);
  context_->note(fmt::format("{} ({}): {}", stage.name(), stage.plugin().name(),
                             result ? fmt::format("calibrated in {:.1f} s", stopwatch.seconds())
                                    : "too little data to calibrate its scores"));
}

}  // namespace tagline::core
