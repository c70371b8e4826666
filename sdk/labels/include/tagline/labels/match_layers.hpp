#pragma once

#include <functional>
#include <tagline/labels/tags.hpp>
#include <tagline/stage.hpp>

namespace tagline::labels {

// The layers of a stage that finds typed matches, which may overlap: its own, with the BILOU tags
// of all as attributes; `spans`; and `tags`, with one label a unit, from the longest.
class MatchLayers {
 public:
  // The matches among a sequence's units, counted from its first, in the order of their beginnings.
  using Find = std::function<std::span<const Span>(Indices units)>;

  explicit MatchLayers(const Config& config);

  static void check_type(const std::string& type, const tagline_value* place);
  void write(std::span<const std::string> types, View view, Output& out, const Find& find) const;

 private:
  Writes attributes_;
  Writes spans_;
  Writes tags_;
};

}  // namespace tagline::labels
