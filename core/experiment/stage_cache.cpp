#include "core/experiment/stage_cache.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/hash.hpp"
#include "core/base/stopwatch.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core::experiment {
namespace {

// Part of every key; raise it when Training changes.
constexpr std::uint64_t entry_version = 1;

template <class Item>
std::string hash_items(const Item* items, std::size_t count) {
  return fingerprint({reinterpret_cast<const char*>(items), count * sizeof(Item)});
}

template <class... Arrays>
std::string hash_arrays(const Arrays&... arrays) {
  return (hash_items(arrays.data(), arrays.size()) + ...);
}

std::string hash_view(const ViewPtr& view) {
  if (!view) return {};
  const ViewData& data = view->data();
  return hash_arrays(data.sequence_starts, data.document_starts, data.parents, data.ranks,
                     data.scores, data.extents) +
         hash_view(view->parent());
}

Node describe_set(const HostedStage& stage, const std::optional<TrainingSet>& set) {
  if (!set) return Node::list();
  Names parts{fingerprint(hash_view(set->layers.root)), fingerprint_of(set->gold)};
  for (const Read& read : stage.reads()) {
    if (read.has(TAGLINE_READ_FOR_SCORES)) continue;
    parts.push_back(fingerprint_of(set->layers.find(read.layer)));
  }
  return Node::list(parts);
}

Node describe_blob(const std::optional<Blob>& blob) {
  return Node::scalar(blob ? fmt::format("{} {}", blob->layout, fingerprint(blob->data.bytes))
                           : "");
}

void record(const Progress& progress, const std::string& stage,
            std::vector<TrainingCurve>& curves) {
  constexpr std::size_t max_points = 10'000;
  if (progress.measure.empty() || !std::isfinite(progress.value)) return;
  auto curve = std::ranges::find(curves, progress.measure, &TrainingCurve::measure);
  if (curve == curves.end()) curve = curves.insert(curve, {stage, std::string(progress.measure)});
  if (curve->steps.size() == max_points) return;
  // A trainer that works in rounds begins to count again in each.
  const double next = curve->steps.empty() ? 0 : curve->steps.back() + 1;
  curve->steps.push_back(std::max(next, static_cast<double>(progress.done)));
  curve->values.push_back(progress.value);
}

Cache::Sections train_afresh(const HostedStage& stage, const TrainingJob& job,
                             const Context& context) {
  Training training;
  const Context observed(context, {.warn = context.warner(), .progress = [&](const Progress& step) {
                                     record(step, stage.name(), training.curves);
                                     context.progress(step);
                                   }});
  const Stopwatch stopwatch;
  const Blob blob = stage.train(job, observed);
  training.seconds = stopwatch.seconds();
  training.layout = blob.layout;
  return {encode(training), blob.data};
}

}  // namespace

std::string fingerprint_of(const LayerPtr& layer) {
  if (!layer) return "none";
  const LayerData& data = layer->data();
  const tagline_dictionary strings = data.dictionary.raw();
  std::string inner;
  for (const auto& [units, type] : data.inner)
    inner += fmt::format("{} {} {}\n", units.begin, units.end, type);
  return fingerprint(
      std::string(name_of(data.kind)) + inner + hash_items(strings.hashes, strings.count) +
      hash_arrays(data.row_starts, data.symbols, data.values, data.ranges, data.links, data.rows) +
      hash_view(layer->view()) + fingerprint_of(layer->key()));
}

Node StageCache::describe(const HostedStage& stage) const {
  Node options = stage.setup().options;
  for_each_path(options, stage.plugin(),
                [](Node& path) { name_by_content(path, checksum_of(path.text)); });
  for_each_folder(options, stage.plugin(), name_folder_by_content);
  Node node = Node::map();
  node.set("plugin", provenance_->plugins().at(stage.plugin().name()));
  node.set("name", Node::scalar(stage.name()));
  node.set("language", Node::scalar(stage.setup().language));
  node.set("inputs", Node::list(stage.setup().pipeline_inputs));
  for (const tagline_option* option : stage.plugin().options()) {
    // A folder may move after training, but training reads it.
    const auto flags = option->flags & (TAGLINE_OPTION_RUN_TIME | TAGLINE_OPTION_OR_FOLDER);
    if (flags == TAGLINE_OPTION_RUN_TIME && &stage != tokenizer_) options.erase(option->name);
  }
  node.set("options", std::move(options));
  return node;
}

std::string StageCache::key_of(const HostedStage& stage, const TrainingJob& job) const {
  Node all = describe(stage);
  all.set("version", Node::number(entry_version));
  all.set("platform", provenance_->platform());
  all.set("seed", Node::number(job.seed));
  if (job.copies != 1) all.set("copies", Node::scalar(fmt::format("{}", job.copies)));
  all.set("train", describe_set(stage, job.train));
  all.set("dev", describe_set(stage, job.dev));
  all.set("previous", describe_blob(job.previous));
  if (tokenizer_ != nullptr) {  // any stage may borrow it
    all.set("tokenizer", describe(*tokenizer_)).set("blob", describe_blob(tokenizer_->blob()));
  }
  return "stage-" + fingerprint(to_yaml(all));
}

Blob StageCache::train(const HostedStage& stage, const TrainingJob& job) {
  const std::string key = key_of(stage, job);
  const auto sections = cache_->get(key, [&] { return train_afresh(stage, job, *context_); });
  const auto training = decode<Training>(sections.at(0));

  const std::scoped_lock lock(mutex_);
  cost_.training_seconds += training.seconds;
  cost_.sources.push_back(key);
  if (job.task == stage.name()) {  // not a jackknife fold
    cost_.model_bytes += static_cast<double>(sections.at(1).bytes.size());
    curves_.insert(curves_.end(), training.curves.begin(), training.curves.end());
  }
  return {sections.at(1), training.layout};
}

}  // namespace tagline::core::experiment
