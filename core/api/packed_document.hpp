// A labelled document, copied out of its batch so that keeping it keeps nothing else.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/core/noncopyable.hpp>
#include <memory>
#include <span>
#include <tagline/runner.hpp>

#include "core/formats/multiword.hpp"
#include "core/formats/write/writer.hpp"

namespace tagline::runner {

using ShownLayers = std::shared_ptr<const std::vector<core::ShownLayer>>;

// Sentences, tokens, items and symbols are numbered from 0. All arrays lie in one allocation, as a
// short document would otherwise cost more to copy than to label.
struct Document::Packed : boost::noncopyable {
  class Packer;

  // Each document of a labelled batch, with the layers to show.
  static std::vector<std::shared_ptr<const Packed>> pack(const core::Documents& documents,
                                                         const core::LayerSet& set,
                                                         const ShownLayers& shown);

  View root() const { return View(views[0]); }
  std::string_view word(std::uint32_t token) const {
    return core::word_of(text, tokens, respelt_words, token);
  }

  ShownLayers shown;
  core::Format format{};
  std::string_view text;
  std::span<const tagline::Range> tokens;        // bytes
  std::vector<tagline::Range> multiword_tokens;  // these two are as in core::Documents
  std::map<std::uint32_t, std::string> respelt_words;
  boost::container::small_vector<tagline_view, 1> views;  // each after its parent
  // Those of `shown` after the words, which `text` has.
  boost::container::small_vector<tagline_layer, 3> layers;
  std::vector<std::byte> arrays;
};

}  // namespace tagline::runner
