#include "core/host/hosted_stage.hpp"

#include <algorithm>
#include <utility>

namespace tagline::core {
namespace {

// A function that a plugin can call through a C pointer and its `context`.
template <class Body>
struct Callback {
  Call* call;
  Body body;

  template <class... Arguments>
  static tagline_status invoke(void* context, Arguments... arguments) {
    auto& self = *static_cast<Callback*>(context);
    return self.call->guard([&] { self.body(arguments...); });
  }
};
template <class Body>
Callback(Call*, Body) -> Callback<Body>;

std::vector<tagline_string> abi_strings(const auto& texts) {
  std::vector<tagline_string> strings;
  strings.reserve(texts.size());
  for (const auto& text : texts) strings.push_back(to_abi(text));
  return strings;
}

tagline_blob abi_blob(const Blob& blob) {
  return {blob.data.bytes.data(), blob.data.bytes.size(), blob.layout};
}

// Runs `ask`, which calls the plugin with a report to fill.
template <class Ask>
Diagnostics collect(Call& call, const Ask& ask) {
  struct Collector {
    Call* call;
    Diagnostics diagnostics;
  } collector{&call, {}};
  tagline_report report{.size = sizeof report, .context = &collector};
  report.text = [](void* context, tagline_string text) {
    auto& self = *static_cast<Collector*>(context);
    self.call->guard([&] { self.diagnostics.text.append(from_abi(text)); });
  };
  report.number = [](void* context, std::uint32_t depth, const tagline_string* path, double value) {
    auto& self = *static_cast<Collector*>(context);
    self.call->guard([&] {
      if (depth == 0) throw self.call->fault("it reported a number with no name");
      auto& number = self.diagnostics.numbers.emplace_back(Diagnostics::Number{.value = value});
      for (const auto key : std::span(path, depth)) number.path.emplace_back(from_abi(key));
    });
  };
  call.finish(ask(&report));
  return std::move(collector.diagnostics);
}

bool is_character_boundary(std::string_view text, std::uint32_t offset) {
  return offset == text.size() || (static_cast<unsigned char>(text[offset]) & 0xC0U) != 0x80;
}

}  // namespace

StageScratch::~StageScratch() {
  if (memory_ != nullptr && free_ != nullptr) free_(memory_);
}

void** StageScratch::slot(const Plugin& plugin) {
  free_ = plugin.raw().free_scratch;
  return &memory_;
}

// A stage's inputs, as the ABI shows them, but for those with a TAGLINE_READ_ flag in `left_out`.
class HostedStage::BatchOf {
 public:
  BatchOf(const HostedStage& stage, const LayerSet& layers, std::uint32_t left_out)
      : view_(stage.view_in(layers)) {
    for (const Read& read : stage.reads_) {
      const bool is_needed = !read.has(left_out);
      const LayerPtr layer = is_needed ? layers.find(read.layer) : nullptr;
      if (!layer && is_needed && !read.has(TAGLINE_READ_OPTIONAL)) {
        throw Failure("{} reads '{}', which the input does not have", stage.title(), read.layer);
      }
      if (layer && (layer->get().raw().kind & read.kinds) == 0) {
        throw Failure("{} cannot read '{}', which holds {}", stage.title(), read.layer,
                      name_of(layer->get().kind()));
      }
      inputs_.push_back(layer ? &layer->get().raw() : nullptr);
    }
    raw_ = {sizeof raw_, static_cast<std::uint32_t>(inputs_.size()), inputs_.data(),
            &view_->get().raw()};
  }

  const tagline_batch* raw() const { return &raw_; }
  const ViewPtr& view() const { return view_; }

 private:
  ViewPtr view_;
  std::vector<const tagline_layer*> inputs_;
  tagline_batch raw_{};
};

HostedStage::HostedStage(Plugin plugin, StageSetup setup, const Context& context)
    : plugin_(std::move(plugin)),
      setup_(std::move(setup)),
      options_(plugin_, setup_.options),
      instance_(nullptr, plugin_.raw().destroy) {
  create(context);
}

void HostedStage::create(const Context& context) {
  Call call(*this, context);
  struct Wiring {
    HostedStage* stage;
    Call* call;
  } wiring{this, &call};
  const auto inputs = abi_strings(setup_.pipeline_inputs);
  tagline_setup raw{.size = sizeof raw,
                    .input_count = static_cast<std::uint32_t>(inputs.size()),
                    .inputs = inputs.data(),
                    .options = options_.raw(),
                    .name = to_abi(setup_.name),
                    .language = to_abi(setup_.language),
                    .context = &wiring};
  raw.read = [](void* opaque, tagline_string layer, std::uint32_t kinds, std::uint32_t flags,
                const tagline_value* origin) {
    const Wiring& to = *static_cast<Wiring*>(opaque);
    to.call->guard([&] {
      if (flags >= 2 * TAGLINE_READ_RESTATED) {
        throw to.call->fault("it reads with an unknown flag; it may need a later tagline");
      }
      to.stage->reads_.push_back(
          {std::string(from_abi(layer)), kinds, flags, to.stage->place_of(origin)});
    });
    return static_cast<std::uint32_t>(to.stage->reads_.size() - 1);
  };
  raw.write = [](void* opaque, tagline_string port, std::uint32_t kind, std::uint32_t rows) {
    const Wiring& to = *static_cast<Wiring*>(opaque);
    to.call->guard([&] {
      std::string layer = to.stage->name();
      if (port.size != 0) layer.append(".").append(from_abi(port));
      to.stage->ports_.push_back({std::move(layer), static_cast<Kind>(kind), rows});
    });
    return static_cast<std::uint32_t>(to.stage->ports_.size() - 1);
  };
  void* instance = nullptr;
  const tagline_status status = plugin_.raw().create(call.host(), &raw, &instance);
  if (status == TAGLINE_OK) instance_.reset(instance);
  call.finish(status);
  check_ports(call);
}

void HostedStage::check_ports(const Call& call) const {
  if (plugin_.teacher() != nullptr) {
    if (std::ranges::any_of(ports_, &Port::rows)) {
      throw call.fault("it teaches, so its layers' rows must follow its view");
    }
  } else if (!ports_.empty() && plugin_.raw().run == nullptr) {
    throw call.fault("it lacks `run`");
  }
  if (plugin_.tokenizer() != nullptr && ports_.size() != 1) {
    throw call.fault("it is a tokenizer, so it must write the words' normal forms and no more");
  }
  const bool has_key = !reads_.empty() && reads_[0].kinds == TAGLINE_LABELS &&
                       (reads_[0].flags == 0 || reads_[0].flags == TAGLINE_READ_RESTATED);
  for (const Port& port : ports_) {
    const bool is_known =
        has_unit_rows(port.kind) || port.kind == Kind::spans || port.kind == Kind::values;
    if (!is_known || port.rows > TAGLINE_ROWS_OF_NEW_VIEW ||
        std::ranges::count(ports_, port.layer, &Port::layer) > 1) {
      throw call.fault(
          fmt::format("it declares '{}' twice, or with unknown kind or rows", port.layer));
    }
    if (port.rows == TAGLINE_ROWS_OF_SYMBOLS && !(has_key && has_unit_rows(port.kind))) {
      throw call.fault(fmt::format(
          "'{}' has a row for each symbol, so it must hold labels or attributes, and the stage's "
          "first input must be labels",
          port.layer));
    }
  }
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
  Call call(*this, context, job.task, job.tokenize);
  // Pieces, so that a large blob is copied once more, not at every doubling.
  std::vector<std::string> pieces(1);
  Callback save{&call, [&](const void* data, std::size_t size) {
                  constexpr std::size_t piece_size = 1 << 16;
                  if (pieces.back().size() + size > piece_size) pieces.emplace_back();
                  pieces.back().append(std::string_view(static_cast<const char*>(data), size));
                }};
  tagline_training raw{
      .size = sizeof raw, .seed = job.seed, .context = &save, .save = decltype(save)::invoke};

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
  const tagline_blob previous = abi_blob(job.previous.value_or(Blob{}));
  if (job.previous) raw.previous = &previous;

  call.finish(plugin_.trainer()->train(instance_.get(), call.host(), &raw));
  return {aligned_copy(std::vector<std::string_view>(pieces.begin(), pieces.end())),
          plugin_.trainer()->layout};
}

void HostedStage::load(Blob blob, const Context& context) {
  blob_ = std::move(blob);
  const tagline_blob raw = abi_blob(*blob_);
  Call call(*this, context);
  call.finish(plugin_.trainer()->load(instance_.get(), call.host(), &raw));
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
  if (plugin_.trainer() != nullptr && !blob_) throw Failure("{} has not been trained", title());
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

Cuts HostedStage::cut(std::span<const std::string_view> texts, StageScratch& scratch,
                      const Context& context) const {
  Call call(*this, context);
  Cuts cuts;
  auto& documents = cuts.sentences.document_starts;
  auto& sentences = cuts.sentences.sequence_starts;
  std::uint32_t reached = 0;  // in the current text
  const auto advance_to = [&](std::size_t text) {
    if (text >= documents.size()) reached = 0;
    documents.resize(text + 1, static_cast<std::uint32_t>(sentences.size() - 1));
  };
  Callback add{
      &call, [&](std::uint32_t text, std::uint32_t count, const Range* tokens) {
        if (text >= texts.size() || text + 1 < documents.size()) {
          throw call.fault("it cut the texts out of order");
        }
        advance_to(text);
        for (const Range token : std::span(tokens, count)) {
          if (token.begin < reached || token.end <= token.begin || token.end > texts[text].size() ||
              !is_character_boundary(texts[text], token.begin) ||
              !is_character_boundary(texts[text], token.end)) {
            throw call.fault("it gave a token that is empty, out of order or out of range");
          }
          reached = token.end;
        }
        cuts.tokens.insert(cuts.tokens.end(), tokens, tokens + count);
        if (count > 0) sentences.push_back(static_cast<std::uint32_t>(cuts.tokens.size()));
      }};
  const tagline_cuts raw{sizeof raw, &add, decltype(add)::invoke};
  const auto raw_texts = abi_strings(texts);
  call.finish(plugin_.tokenizer()->cut(instance_.get(), call.host(),
                                       static_cast<std::uint32_t>(texts.size()), raw_texts.data(),
                                       &raw, scratch.slot(plugin_)));
  advance_to(texts.size());
  return cuts;
}

LayerPtr HostedStage::count(const LayerPtr& gold, const LayerPtr& predicted,
                            std::span<const std::uint8_t> known, const Context& context) const {
  Call call(*this, context);
  const Port port{"counts", Kind::values, TAGLINE_ROWS_OF_VIEW};
  const std::uint8_t wanted = TAGLINE_WANT_SCORES;
  Receiver receiver(call, {&port, 1}, {&wanted, 1}, gold->view(), nullptr);
  const tagline_comparison comparison{sizeof comparison, &gold->get().raw(),
                                      &predicted->get().raw(),
                                      known.empty() ? nullptr : known.data()};
  call.finish(
      plugin_.evaluator()->count(instance_.get(), call.host(), &comparison, receiver.raw()));
  return receiver.take()[0];
}

Diagnostics HostedStage::summarise(Layer counts, std::span<const double> sums, bool brief,
                                   const Context& context) const {
  Call call(*this, context);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.evaluator()->summarise(instance_.get(), call.host(), &counts.raw().dictionary,
                                          sums.data(), brief ? 1 : 0, report);
  });
}

Diagnostics HostedStage::inspect(std::uint32_t top, const Context& context) const {
  if (plugin_.inspector() == nullptr) return {};
  Call call(*this, context);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.inspector()->inspect(instance_.get(), call.host(), top, report);
  });
}

Diagnostics HostedStage::explain(const LayerSet& layers, Layer words, std::uint32_t top,
                                 const Context& context) const {
  if (plugin_.inspector() == nullptr || plugin_.inspector()->explain == nullptr) return {};
  Call call(*this, context);
  const BatchOf batch(*this, layers, TAGLINE_READ_FOR_SCORES);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.inspector()->explain(instance_.get(), call.host(), batch.raw(), &words.raw(),
                                        top, report);
  });
}

std::vector<double> sum_counts(Layer counts) {
  std::vector<double> sums(counts.dictionary().size());
  for (const auto sentence : counts.view().sequences()) {
    for (const auto item : counts.items(sentence)) sums[counts.symbol(item)] += counts.value(item);
  }
  return sums;
}

}  // namespace tagline::core
