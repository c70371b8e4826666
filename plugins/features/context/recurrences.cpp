#include "recurrences.hpp"

#include <utility>

namespace tagline::context {

Recurrences::Recurrences(Layer words) : links_(words.view().unit_count()) {
  const View view = words.view();
  std::vector<std::uint32_t> latest(words.dictionary().size(), none);
  for (const auto document : view.documents()) {
    const Indices sentences = view.document(document);
    if (sentences.empty()) continue;
    const Indices units(view.sequence(sentences.first()).first(),
                        view.sequence(sentences.past() - 1).past());
    for (const auto unit : units) {
      const std::uint32_t earlier = std::exchange(latest[words.label(unit)], unit);
      if (!units.contains(earlier)) continue;
      links_[unit].earlier = earlier;
      links_[earlier].later = unit;
    }
  }
}

}  // namespace tagline::context
