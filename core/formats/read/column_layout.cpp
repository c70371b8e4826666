#include "core/formats/read/column_layout.hpp"

#include <utility>

namespace tagline::core {

ColumnLayout::ColumnLayout(const ParserSetup& setup, Names declared_names)
    : declared(std::move(declared_names)) {
  for (std::size_t place = 0; place < declared.size(); ++place) {
    const std::string& name = declared[place];
    if (name == "_") {
      needed_cells = place + 1;
      continue;
    }
    if (contains(loaded, name) && (name == "word" || setup.options.format != Format::conll)) {
      throw Failure("{}: two columns are named '{}'; rename one, or skip it with '_'", setup.source,
                    name);
    }
    if (name == "word") word = place;
    if (!contains(loaded, name)) needed_cells = place + 1;
    loaded.push_back(name);
    places.push_back(place);
  }
  if (!word && !setup.options.columns_are_last) {
    throw Failure("{}: none of the columns ({}) is named 'word'; give that name to the tokens",
                  setup.source, join(declared));
  }
}

}  // namespace tagline::core
