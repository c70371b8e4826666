#pragma once

#include <functional>

#include "core/config/node.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core {

// Visits each value of a resolved pipeline that names a file: data, options, `continue` and
// `source`.
void for_each_path(Node& pipeline, const Plugins& plugins, const std::function<void(Node&)>& visit);
// The same for the entry, or just the options, of one stage.
void for_each_path(Node& stage, const Plugin& plugin, const std::function<void(Node&)>& visit);

// Likewise for a stage's values that may name a folder.
void for_each_folder(Node& stage, const Plugin& plugin, const std::function<void(Node&)>& visit);

}  // namespace tagline::core
