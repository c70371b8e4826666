#pragma once

#include <boost/core/noncopyable.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/batch/layers.hpp"
#include "core/host/call.hpp"

namespace tagline::core {

// An output that a stage has declared.
struct Port {
  std::string layer;
  Kind kind;
  std::uint32_t rows;  // a TAGLINE_ROWS_ value
};

// Checks and copies what a plugin writes in one call, so that no later stage need distrust a layer.
class Receiver : boost::noncopyable {
 public:
  // `first_input` may be null unless a port has a row for each of its symbols.
  Receiver(Call& call, std::span<const Port> ports, std::span<const std::uint8_t> wanted,
           ViewPtr view, LayerPtr first_input);

  const tagline_output* raw() const { return &raw_; }
  // One for each port, null where it was not wanted. Fails if a wanted one was not written.
  std::vector<LayerPtr> take();

 private:
  void receive(const tagline_view& view);
  void receive(std::uint32_t index, const tagline_layer& layer);

  Call* call_;
  std::span<const Port> ports_;
  std::span<const std::uint8_t> wanted_;
  ViewPtr view_;
  ViewPtr new_view_;
  LayerPtr first_input_;
  std::vector<LayerPtr> layers_;
  tagline_output raw_;
};

}  // namespace tagline::core
