#pragma once

#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/stage.hpp>

namespace tagline::learn {

// Builds STAGE.nbest. The caller enters the labels, so that each one's symbol is its number.
struct NbestLayer {
  void add(std::uint32_t sequence, Indices units, std::span<const RankedPath> paths) {
    for (std::uint32_t rank = 0; rank < paths.size(); ++rank) {
      for (const auto unit : units) view.add_unit({unit, unit + 1});
      for (const Label label : paths[rank].labels) labels.add(label);
      view.end_sequence(sequence, rank, static_cast<float>(paths[rank].log_probability));
    }
  }
  void write(Writes port, Output& out) const {
    if (!out.wants(port)) return;
    out.write(view);
    out.write(port, labels);
  }

  Labels labels;
  ViewBuilder view;
};

}  // namespace tagline::learn
