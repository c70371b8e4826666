#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/config/overrides.hpp"
#include "core/data/data_spec.hpp"
#include "core/host/plugins.hpp"
#include "core/pipeline/model_file.hpp"
#include "core/pipeline/wiring.hpp"

namespace tagline::core {

// As in `learn: news.ner`. A list of them is one joint column.
struct GoldColumn {
  std::string data;
  std::string column;
  Place place;

  bool operator==(const GoldColumn& other) const {
    return data == other.data && column == other.column;
  }
};

// A layer, and the gold that it should match.
struct Target {
  std::string layer;
  GoldColumn gold;
  bool is_intermediate = false;  // another layer restates it, as spans do tags
};

// As in `learn: aligned.tags`: gold that a label source derives from its own.
struct DerivedTarget {
  std::size_t label_source;
  std::string layer;
  Node train_on;  // a mapping from predicted layers to the label_source's that replace them
};

// What a stage that comes from a saved model brings with it.
struct Frozen {
  Node origin;                   // as ModelFile::origin_of, in this pipeline's names
  SharedBytes learnt_sentences;  // their sorted hashes
  std::string entry;             // the stage that says `source`: this one, or one that needs it
};

// Whether a stage's entry names a saved model in place of a plugin.
inline bool is_frozen(const Node& entry) {
  return entry.is_map() && entry.find("use") == nullptr && entry.find("source") != nullptr;
}

// A stage, with the keys of its entry that are the runner's rather than the plugin's.
struct PipelineStage {
  std::unique_ptr<HostedStage> hosted;
  std::optional<GoldColumn> learn;  // the label_source's, if there is one
  std::optional<DerivedTarget> derived;
  std::vector<Target> gold_inputs;  // layers that gold replaces while it trains
  Names fit;
  std::optional<Node> continue_from;
  std::vector<Target> compare;
  std::optional<Frozen> frozen;  // so it is already loaded

  const std::string& name() const { return hosted->name(); }
  // It has no entry, and is there only for a frozen stage that reads it.
  bool is_private() const { return frozen && frozen->entry != name(); }
  bool learns_from(std::uint32_t what) const {
    return !frozen && hosted->plugin().learns_from(what);
  }
};

// A pipeline file, checked and wired. Making one reads no data.
class Pipeline {
 public:
  // Frozen stages come from their sources, or else from the model in which this one was `saved`.
  Pipeline(const Node& file, const Plugins& plugins, const Context& context,
           const ModelFile* saved = nullptr);

  // The file with nothing left implicit, as a model keeps it.
  const Node& resolved() const { return resolved_; }
  std::uint64_t seed() const { return seed_; }
  std::uint32_t jackknife() const { return jackknife_; }
  const Names& inputs() const { return inputs_; }

  Names data_names() const { return resolved_.at("data").keys(); }
  DataSpec data(const std::string& name) const;
  // The layers that some data `provides`.
  Names provided_by(const std::string& data) const;

  const std::vector<PipelineStage>& stages() const { return stages_; }
  const Wiring& wiring() const { return *wiring_; }
  // Null if there is none.
  const HostedStage* tokenizer() const;

  // A column that the training data leaves empty gives no target and no result.
  void skip_empty_column(const GoldColumn& gold) { empty_columns_.push_back(gold); }
  // Every learnt layer but a first pass, and every layer that restates one: as spans, or as the
  // column of its own name among those that were learnt together.
  std::vector<Target> targets() const;
  // Whether another layer says the same, as spans do of tags.
  bool is_restated(const std::string& layer) const;
  // The stage whose answers a layer gives: its writer, or the one that it restates. Null for an
  // input.
  const PipelineStage* source_of(const std::string& layer) const;
  // What the user is after: the sentences' targets and frozen layers that none restates, and layers
  // that no stage reads; failing those, every layer of spans.
  Names results() const;
  // Of those on which no result or score depends.
  void warn_of_unused_stages(const Context& context) const;

 private:
  void add_stage(const Node& entry, const Plugins& plugins, const Context& context);
  void find_gold(std::size_t index);
  void check_is_read(const Node& item) const;
  void check_replacement(const Node& item, std::size_t label_source) const;
  GoldColumn parse_gold(const Node& node) const;
  std::string known_data(const Node& node, const std::string& name) const;
  void check_provided() const;
  void check_views() const;
  void check_evaluators() const;
  std::vector<Target> all_targets() const;
  bool reads_sentences(std::size_t index) const;

  Node resolved_ = Node::map();
  std::uint64_t seed_ = 1;
  std::uint32_t jackknife_ = 5;
  std::string language_ = "und";
  Names inputs_{"word"};
  std::vector<PipelineStage> stages_;
  std::optional<Wiring> wiring_;
  std::vector<GoldColumn> empty_columns_;
};

// The pipeline's inputs that it takes to write some layers.
Names inputs_for(const Pipeline& pipeline, const Wants& wants);

// As `resolve_options`, with each path written as `corpus:NAME/FILE` found in the catalogue.
Node resolve_stage_options(const Plugin& plugin, Node stage);

}  // namespace tagline::core
