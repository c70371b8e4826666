#pragma once

#include <string>

#include "core/pipeline/model_file.hpp"

namespace tagline::core {

// The plugin that converts a file that begins so, or null.
const Plugin* importer_of(std::string_view bytes, const Plugins& plugins);

// A model file of tagline's own, or one of another tool that some plugin can convert. `name` is for
// messages.
ModelFile read_or_import(const SharedBytes& bytes, const std::string& name, const Plugins& plugins,
                         const Context& context);

}  // namespace tagline::core
