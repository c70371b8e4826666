#include "core/host/hosted_stage.hpp"

#include <algorithm>
#include <tagline/blob.hpp>
#include <utility>

#include "core/batch/span_tags.hpp"
#include "core/host/stage_batch.hpp"

namespace tagline::core {
namespace {

tagline_blob abi_blob(const Blob& blob) {
  return {blob.data.bytes.data(), blob.data.bytes.size(), blob.layout};
}

}  // namespace

StageScratch::~StageScratch() {
  if (memory_ != nullptr && free_ != nullptr) free_(memory_);
}

void** StageScratch::slot(const Plugin& plugin) {
  free_ = plugin.raw().free_scratch;
  return &memory_;
}

void HostedStage::rename(const std::string& name,
                         const std::function<std::string(const std::string&)>& writer) {
  for (Port& port : ports_) port.layer.replace(0, setup_.name.size(), name);
  for (Read& read : reads_) {
    const std::string old = read.layer.substr(0, read.layer.find('.'));
    read.layer.replace(0, old.size(), writer(old));
    read.place = setup_.place;
  }
  setup_.name = name;
}

std::string HostedStage::title() const {
  return fmt::format("stage '{}' ({})", name(), plugin_.name());
}

const Place& HostedStage::place_of(const tagline_value* option) const {
  const Place* place = options_.place_of(option);
  return place != nullptr ? *place : setup_.place;
}

ViewPtr HostedStage::view_in(const LayerSet& layers) const {
  for (const Read& read : reads_) {
    const LayerPtr layer = layers.find(read.layer);
    if (layer && !read.has(TAGLINE_READ_ANY_VIEW)) return layer->view();
  }
  return layers.root;
}

bool HostedStage::uses_dev() const {
  const auto* trainer = plugin_.trainer();
  return trainer != nullptr && trainer->uses_dev != nullptr &&
         trainer->uses_dev(instance_.get()) != 0;
}

Blob HostedStage::train(const TrainingJob& job, const Context& context) const {
  return fit(job, context, [&](const tagline_host* host, const tagline_training* raw) {
    return job.share < 1 ? plugin_.calibrator()->train_sample(instance_.get(), host, raw, job.share)
                         : plugin_.trainer()->train(instance_.get(), host, raw);
  });
}

Blob HostedStage::convert(const SharedBytes& file, const Context& context) const {
  return fit({.previous = Blob{file}}, context,
             std::bind_front(plugin_.importer()->convert, instance_.get()));
}

bool HostedStage::wants_calibration() const {
  return plugin_.calibrator() != nullptr && plugin_.calibrator()->is_enabled(instance_.get()) != 0;
}

Blob HostedStage::calibrate(const TrainingJob& job, const Context& context) const {
  return fit(job, context, std::bind_front(plugin_.calibrator()->calibrate, instance_.get()));
}

void HostedStage::load_calibration(Blob blob, const Context& context) {
  if (plugin_.calibrator() == nullptr) {
    throw Failure("{} has calibrated scores, which its plugin cannot read; upgrade it", title());
  }
  calibration_ = std::move(blob);
  const tagline_blob raw = abi_blob(*calibration_);
  Call call(*this, context);
  call.finish(plugin_.calibrator()->load_calibration(instance_.get(), call.host(), &raw));
}

Blob HostedStage::fit(const TrainingJob& job, const Context& context, const Fit& function) const {
  Call call(*this, context, job.task, job.tokenize);
  // Pieces, so that a large blob is copied once more, not at every doubling.
  std::vector<std::string> pieces(1);
  Callback save{&call, [&](const void* data, std::size_t size) {
                  constexpr std::size_t piece_size = 1 << 16;
                  if (pieces.back().size() + size > piece_size) pieces.emplace_back();
                  pieces.back().append(std::string_view(static_cast<const char*>(data), size));
                }};
  tagline_training raw{.size = sizeof raw,
                       .seed = job.seed,
                       .context = &save,
                       .save = decltype(save)::invoke,
                       .copies = job.copies};

  const auto show = [&](const std::optional<TrainingSet>& set, std::uint32_t left_out,
                        std::optional<BatchOf>& batch, const tagline_batch*& raw_batch,
                        const tagline_layer*& raw_gold) {
    if (!set) return;
    raw_batch = batch.emplace(*this, set->layers, left_out | TAGLINE_READ_FOR_SCORES).raw();
    if (set->gold) raw_gold = &set->gold->get().raw();
  };
  std::optional<BatchOf> batch;
  std::optional<BatchOf> dev_batch;
  show(job.train, TAGLINE_READ_HELD_OUT, batch, raw.batch, raw.gold);
  show(job.dev, 0, dev_batch, raw.dev_batch, raw.dev_gold);
  const LayerPtr spans =
      job.train && has_inner_spans(job.train->gold) ? all_spans(job.train->gold) : nullptr;
  if (spans) raw.gold_spans = &spans->get().raw();
  const tagline_blob previous = abi_blob(job.previous.value_or(Blob{}));
  if (job.previous) raw.previous = &previous;

  call.finish(function(call.host(), &raw));
  return {aligned_copy(std::vector<std::string_view>(pieces.begin(), pieces.end())),
          plugin_.trainer()->layout};
}

void HostedStage::load(Blob blob, const Context& context) {
  blob_ = std::move(blob);
  const tagline_blob raw = abi_blob(*blob_);
  Call call(*this, context);
  call.finish(plugin_.trainer()->load(instance_.get(), call.host(), &raw));
  marked_names_ = call.marked_names();
}

SharedBytes HostedStage::blob_without_names() const {
  if (marked_names_.empty()) return blob_->data;
  const std::string_view whole = blob_->data.bytes;
  std::string copy(whole);
  for (const std::string_view name : marked_names_) {
    const std::size_t at = reinterpret_cast<std::uintptr_t>(name.data()) -
                           reinterpret_cast<std::uintptr_t>(whole.data());
    if (at > whole.size() || name.size() > whole.size() - at) {
      throw Failure("{}: the plugin {} is faulty: it marked names outside its blob", title(),
                    plugin_.path());
    }
    copy.replace(at, name.size(), name.size(), erased_name);
  }
  return aligned_copy({copy});
}

Taught HostedStage::teach(const TrainingSet& set, const Tokenize& tokenize,
                          const Context& context) const {
  Call call(*this, context, name(), tokenize);
  const BatchOf batch(*this, set.layers, TAGLINE_READ_FOR_SCORES | TAGLINE_READ_HELD_OUT);
  const std::vector<std::uint8_t> wanted(ports_.size(), TAGLINE_WANT_SYMBOLS);
  Receiver receiver(call, ports_, wanted, batch.view(), nullptr);
  std::vector<std::uint8_t> kept(batch.view()->get().sequences().size(), 1);
  call.finish(plugin_.teacher()->teach(instance_.get(), call.host(), batch.raw(),
                                       &set.gold->get().raw(), receiver.raw(), kept.data()));
  Taught taught{{set.layers.root}};
  const auto written = receiver.take();
  for (std::size_t i = 0; i < ports_.size(); ++i)
    taught.layers.layers[ports_[i].layer] = written[i];
  for (std::uint32_t sentence = 0; sentence < kept.size(); ++sentence) {
    if (kept[sentence] != 0) extend_runs(taught.kept, sentence);
  }
  return taught;
}

void HostedStage::run(LayerSet& layers, std::span<const std::uint8_t> wanted, StageScratch& scratch,
                      const Context& context) const {
  if (plugin_.needs_blob() && !blob_) throw Failure("{} has not been trained", title());
  if (plugin_.teacher() != nullptr) throw Failure("{} writes its layers only in training", title());
  Call call(*this, context);
  const bool wants_scores = std::ranges::count(wanted, TAGLINE_WANT_SCORES) > 0;
  const BatchOf batch(*this, layers, wants_scores ? 0 : TAGLINE_READ_FOR_SCORES);
  Receiver receiver(call, ports_, wanted, batch.view(),
                    reads_.empty() ? nullptr : layers.find(reads_[0].layer));
  call.finish(plugin_.raw().run(instance_.get(), call.host(), batch.raw(), receiver.raw(),
                                scratch.slot(plugin_)));
  auto written = receiver.take();
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    if (written[i]) layers.layers[ports_[i].layer] = std::move(written[i]);
  }
}

}  // namespace tagline::core
