// Optional abilities. A plugin gains one by deriving from its class as well.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <tagline/blob.hpp>
#include <tagline/naming.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline {

class Training {
 public:
  Training(const tagline_training& raw, Host host, double share = 1)
      : raw_(&raw), host_(host), share_(share) {}

  // The whole training set, labelled by the earlier stages. Not for LearnsFromFiles.
  Batch batch() const { return Batch(*raw_->batch); }
  // The column that `learn` names. For LearnsFromGold only.
  Layer gold() const { return Layer(*raw_->gold); }
  // For a SpanReader. Tags hold only the outermost spans, so where some overlap it is one of spans.
  Layer gold_spans() const {
    const bool has_more =
        raw_->size > offsetof(tagline_training, gold_spans) && raw_->gold_spans != nullptr;
    return has_more ? Layer(*raw_->gold_spans) : gold();
  }

  bool has_dev() const { return raw_->dev_batch != nullptr; }
  Batch dev_batch() const { return Batch(*raw_->dev_batch); }
  Layer dev_gold() const { return Layer(*raw_->dev_gold); }

  // This stage's blob in the model that `continue` names.
  std::optional<BlobReader> previous() const {
    if (raw_->previous == nullptr) return std::nullopt;
    return BlobReader(*raw_->previous);
  }

  // Below 1 if the batch is only a sample of the training set, and should take as little time.
  double share() const { return share_; }
  // How often the batch repeats a sentence of weight 1. Multiply any penalty by it.
  double copies() const {
    return raw_->size > offsetof(tagline_training, copies) && raw_->copies > 0 ? raw_->copies : 1;
  }
  std::uint64_t seed() const { return raw_->seed; }
  const Host& host() const { return host_; }

 private:
  const tagline_training* raw_;
  Host host_;
  double share_;
};

// All that `train` learns goes through the blob to `load`, so a saved model and a fresh one cannot
// differ. Derive from one of the three names below.
template <std::uint32_t Source>
class Trainable : public detail::Interface {
 public:
  static constexpr std::uint32_t learns_from = Source;
  // Redeclare it, higher, when the blob changes; `load` then tells the layouts apart.
  static constexpr std::uint32_t layout = 1;
  // Redeclare it as true if `train` honours Training::previous.
  static constexpr bool can_continue = false;

  virtual bool uses_dev() const { return false; }
  // May run for several folds at once. The same data and seed must give the same bytes.
  virtual void train(const Training& training, BlobWriter& blob) const = 0;
  virtual void load(BlobReader& blob) = 0;
};

using LearnsFromFiles = Trainable<TAGLINE_LEARNS_FROM_FILES>;  // its own, such as word lists
using LearnsFromText = Trainable<TAGLINE_LEARNS_FROM_TEXT>;    // takes `fit: DATA`
using LearnsFromGold = Trainable<TAGLINE_LEARNS_FROM_GOLD>;    // takes `learn: DATA.COLUMN`

// For a stage that learns from gold: corrects its scores, and changes no label.
class Calibratable : public detail::Interface {
 public:
  virtual bool wants_calibration() const { return true; }
  // Called once loaded, with sentences that it has not learnt. Their `previous`, if any, is a
  // correction to refine: a stand-in's, or a continued model's.
  virtual void calibrate(const Training& held_out, BlobWriter& blob) const = 0;
  virtual void load_calibration(BlobReader& blob) = 0;
};

// For a stage that learns: lets another tool's model files open as tagline's own do. The class also
// has a static `imports` of this type.
struct ForeignFormat {
  const char* signature;  // what such a file begins with
  const char* pipeline;   // the YAML of a pipeline with just one stage, which uses this plugin
};
class Importer : public detail::Interface {
 public:
  // Writes what `train` would have. The file may be damaged.
  virtual void convert(std::string_view file, BlobWriter& blob) const = 0;
};

// A whole training or dev set, and its column that `learn` names.
struct GoldSet {
  Batch batch;
  Layer gold;
  Host host;
};

// Derives, from gold, layers that exist only in training: other stages `learn` or `train_on` them.
class Teacher : public LearnsFromGold {
 public:
  // Writes every output, and sets kept[s] to 0 for each sequence that nobody should learn from.
  virtual void teach(const GoldSet& set, Output& out, std::span<std::uint8_t> kept) const = 0;
};

// Takes the sentences of one text.
class Sentences {
 public:
  Sentences(const tagline_cuts& cuts, std::uint32_t text) : cuts_(&cuts), text_(text) {}

  // Byte ranges in the text: in order, none empty, none overlapping.
  void add(std::span<const Range> tokens) {
    detail::check(cuts_->sentence(cuts_->context, text_, static_cast<std::uint32_t>(tokens.size()),
                                  tokens.data()));
  }

  // Before `add`, and in rising order: tokens[token] of that sentence stands for these words.
  void expand(std::uint32_t token, std::span<const std::string_view> words) {
    if (cuts_->size <= offsetof(tagline_cuts, words))
      throw Error("it needs a later release of tagline");
    std::vector<tagline_string> raw(words.size());
    std::ranges::transform(words, raw.begin(), to_abi);
    detail::check(
        cuts_->words(cuts_->context, token, static_cast<std::uint32_t>(raw.size()), raw.data()));
  }

 private:
  const tagline_cuts* cuts_;
  std::uint32_t text_;
};

// The stage named `word`: splits raw text, and gives every word the form that features see.
// It may also derive from LearnsFromText, to see the training tokens as they were written. It must
// then work before `load` too, which is never called if the data brings no tokens.
class Tokenizer : public Stage {
 public:
  // `text` is one document, in valid UTF-8.
  virtual void cut(std::string_view text, Sentences& out, Scratch scratch) const = 0;
  // Adds exactly one label: the normal form of `word`.
  virtual void normalise(std::string_view word, Labels& out) const = 0;

  void run(const Batch& batch, Output& out) const final {
    const Dictionary words = batch[written_].dictionary();
    Labels forms;
    for (const Symbol word : words.symbols()) normalise(words[word], forms);
    out.write(normal_, forms);
  }

  // TAGLINE_PLUGIN calls this after the constructor.
  void connect(const Config& config) {
    written_ = config.reads(config.stage_name());
    normal_ = config.writes(Kind::labels, Rows::of_symbols);
  }

 protected:
  // The words as they were written, as in a training set.
  Layer written(const Batch& batch) const { return batch[written_]; }

 private:
  Reads written_;
  Writes normal_;
};

// Takes the same diagnostics twice: as text for people, and as numbers for `--json`.
class Report {
 public:
  explicit Report(const tagline_report& raw) : raw_(&raw) {}

  void text(std::string_view text) { raw_->text(raw_->context, to_abi(text)); }
  // As in number({"types", "PER", "f1"}, 0.9).
  void number(std::initializer_list<std::string_view> path, double value) {
    std::vector<tagline_string> keys;
    for (const auto key : path) keys.push_back(to_abi(key));
    raw_->number(raw_->context, static_cast<std::uint32_t>(keys.size()), keys.data(), value);
  }

 private:
  const tagline_report* raw_;
};

// A whole test set, on the root view.
struct Comparison {
  Layer gold;
  Layer predicted;
  std::span<const std::uint8_t> known;  // whether training saw each unit's word; may be empty
};

// Scores in two steps, so that the runner can resample sentences without knowing any metric.
class Evaluator : public detail::Interface {
 public:
  // For each sequence: named counts, then end_sequence.
  virtual void count(const Comparison& comparison, Values& counts) const = 0;
  // Metrics from sums of those counts. When `brief`, only numbers with a path of one key are read.
  virtual void summarise(Dictionary names, std::span<const double> sums, bool brief,
                         Report& report) const = 0;
};

// Answers `tagline inspect`. Lists hold at most `top` entries.
class Inspectable : public detail::Interface {
 public:
  virtual void inspect(std::uint32_t top, Report& report) const = 0;
  // Says why each unit of the batch gets its result. `words` is on the root view.
  virtual void explain(const Batch& /*batch*/, Layer /*words*/, std::uint32_t /*top*/,
                       Report& /*report*/) const {}
  // Names the features of the batch that `inspect` gave as a hashed_name.
  virtual void name_features(const Batch& /*batch*/, Naming& /*naming*/) const {}
};

}  // namespace tagline
