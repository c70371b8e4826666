#pragma once

#include <boost/core/noncopyable.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/files.hpp"
#include "core/formats/documents.hpp"
#include "core/host/call.hpp"
#include "core/host/options.hpp"
#include "core/host/receiver.hpp"

namespace tagline::core {

// The layer of words before any tokenizer has normalised them. No stage can have this name.
inline const std::string written_words = "(written)";
// And after, where `word` is as written.
inline const std::string normal_words = "(normal)";
// What a tokenizer may read in training; see abi.h.
inline const std::string spaces_before = "(spaces)";
inline const std::string whole_tokens = "(tokens)";

struct StageSetup {
  std::string name;
  Place place;
  Node options;  // as resolve_options gives them
  std::string language;
  Names pipeline_inputs;
};

// An input that a stage has declared.
struct Read {
  std::string layer;
  std::uint32_t kinds;
  std::uint32_t flags;  // TAGLINE_READ_ values
  Place place;

  bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
};

struct Blob {
  SharedBytes data;
  std::uint32_t layout = 0;
};

struct TrainingSet {
  LayerSet layers;
  LayerPtr gold;
};

struct TrainingJob {
  std::string task;  // for progress reports
  std::uint64_t seed = 0;
  std::optional<TrainingSet> train;
  std::optional<TrainingSet> dev;
  std::optional<Blob> previous;
  Tokenize tokenize;
  double share = 1;   // of the training set, if `train` is a sample for calibration
  double copies = 1;  // in `train`, of a sentence of weight 1
};

// What a teacher derives from the gold of a set.
struct Taught {
  LayerSet layers;
  std::vector<Range> kept;  // the runs of sentences that may be learnt from
};

// What an evaluator or an inspection reports.
struct Diagnostics {
  struct Number {
    Names path;
    double value;
  };
  std::string text;
  std::vector<Number> numbers;

  // Those that it shows in place of names, sorted.
  std::vector<std::uint64_t> hashes() const;
};

// A stage's working memory on one thread.
class StageScratch : boost::noncopyable {
 public:
  ~StageScratch();

  void** slot(const Plugin& plugin);

 private:
  void* memory_ = nullptr;
  void (*free_)(void*) = nullptr;
};

// One instance of a plugin: the C ABI as C++ calls. Once loaded, any thread may use it.
class HostedStage : boost::noncopyable {
 public:
  HostedStage(Plugin plugin, StageSetup setup, const Context& context);

  const Plugin& plugin() const { return plugin_; }
  const StageSetup& setup() const { return setup_; }
  const std::string& name() const { return setup_.name; }
  std::string title() const;  // "stage 'pos' (crf)"
  const Place& place_of(const tagline_value* option) const;
  const std::vector<Read>& reads() const { return reads_; }
  const std::vector<Port>& ports() const { return ports_; }

  // Gives the stage and its layers another name, unknown to the plugin. `writer` does the same for
  // the part before the dot in each layer that it reads.
  void rename(const std::string& name,
              const std::function<std::string(const std::string&)>& writer);

  bool uses_dev() const;
  Blob train(const TrainingJob& job, const Context& context) const;
  // Its blob, from the model file of another tool.
  Blob convert(const SharedBytes& file, const Context& context) const;
  void load(Blob blob, const Context& context);
  const std::optional<Blob>& blob() const { return blob_; }
  // The blob, with the training text that its plugin marked written over.
  SharedBytes blob_without_names() const;
  bool wants_calibration() const;
  // The job's `train` is held-out data, and its `previous` an earlier calibration.
  Blob calibrate(const TrainingJob& job, const Context& context) const;
  void load_calibration(Blob blob, const Context& context);
  const std::optional<Blob>& calibration() const { return calibration_; }
  Taught teach(const TrainingSet& set, const Tokenize& tokenize, const Context& context) const;

  // Adds the wanted outputs to `layers`. `wanted` has a TAGLINE_WANT_ value for each port.
  void run(LayerSet& layers, std::span<const std::uint8_t> wanted, StageScratch& scratch,
           const Context& context) const;
  // The view that the stage's inputs share.
  ViewPtr view_in(const LayerSet& layers) const;

  Tokenization tokenize(std::span<const std::string_view> texts, StageScratch& scratch,
                        const Context& context) const;

  // A values layer of named counts for each sentence. `known` may be empty.
  LayerPtr count(const LayerPtr& gold, const LayerPtr& predicted,
                 std::span<const std::uint8_t> known, const Context& context) const;
  // `sums` has one entry for each symbol of `counts`.
  Diagnostics summarise(Layer counts, std::span<const double> sums, bool brief,
                        const Context& context) const;

  Diagnostics inspect(std::uint32_t top, const Context& context) const;
  // Replaces the hashes in what `inspect` gave with the names that these inputs show.
  void name_features(Diagnostics& diagnostics, const LayerSet& layers,
                     const Context& context) const;
  Diagnostics explain(const LayerSet& layers, Layer words, std::uint32_t top,
                      const Context& context) const;

 private:
  class BatchOf;
  using Fit = std::function<tagline_status(const tagline_host*, const tagline_training*)>;
  Blob fit(const TrainingJob& job, const Context& context, const Fit& function) const;
  void check_ports(const Call& call) const;

  Plugin plugin_;
  StageSetup setup_;
  OptionValues options_;
  std::vector<Read> reads_;
  std::vector<Port> ports_;
  std::optional<Blob> blob_;
  std::vector<std::string_view> marked_names_;  // parts of the blob
  std::optional<Blob> calibration_;
  std::unique_ptr<void, void (*)(void*)> instance_;  // last, so that it goes before its blob
};

// Each count added up over all sentences, for HostedStage::summarise.
std::vector<double> sum_counts(Layer counts);

}  // namespace tagline::core
