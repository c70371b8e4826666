#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/host/hosted_stage.hpp"

namespace tagline::core {

// A TAGLINE_WANT_ value for each layer that somebody will read.
using Wants = std::map<std::string, std::uint8_t, std::less<>>;

inline Wants wants_of_layers(const Names& layers, std::uint8_t want = TAGLINE_WANT_SYMBOLS) {
  Wants wants;
  for (const auto& name : layers) wants[name] = want;
  return wants;
}

// One stage's part in a plan.
struct Step {
  std::size_t stage;
  std::vector<std::uint8_t> wanted;  // for each port
};
using Plan = std::vector<Step>;

// Who writes each layer, and so the order in which stages run. Stages are known by their number.
class Wiring {
 public:
  struct LayerInfo {
    std::optional<std::size_t> stage;  // none for an input
    std::size_t port = 0;
    std::uint32_t kinds = 0;  // an input may be of more than one
    std::string view;         // the stage that creates it; empty for the root
  };

  // Fails on a layer that nothing writes, one of the wrong kind or view, and a cycle.
  Wiring(std::vector<const HostedStage*> stages, const Names& inputs);

  // Every stage after those whose layers it reads; otherwise label sources first, and then as
  // written.
  const std::vector<std::size_t>& order() const { return order_; }
  const LayerInfo* find(std::string_view layer) const;
  // Those that a user may name.
  Names layers() const;
  bool is_read(std::string_view layer) const;
  // Whether a label source writes it, so that it exists only in training.
  bool is_derived_gold(std::string_view layer) const;
  // The view of a stage's inputs, named as in LayerInfo.
  const std::string& view_of(std::size_t stage) const { return views_[stage]; }

  // Adds what a stage reads when only its symbols are wanted, as in training.
  void add_reads(std::size_t stage, Wants& wants, bool wants_scores = false) const;
  // Just the stages and ports that it takes to write these layers, in order, when some are `given`.
  Plan plan(Wants wants, const Names& given = {}) const;

 private:
  // The stage that must run before `reader` can have this input.
  std::optional<std::size_t> writer_of(const Read& read, std::size_t reader) const;
  void check_reads(std::size_t stage) const;
  void visit(std::size_t stage, std::vector<std::size_t>& path);
  void assign_views(std::size_t stage);

  std::vector<const HostedStage*> stages_;
  std::map<std::string, LayerInfo, std::less<>> layers_;
  std::vector<std::size_t> order_;
  std::vector<std::string> views_;
};

}  // namespace tagline::core
