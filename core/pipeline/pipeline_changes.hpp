// Changes to a pipeline's settings, from `--set` or from a file that extends it.
#pragma once

#include "core/config/overrides.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core {

// As `apply`, with what is particular to pipelines: `stages.*`, appending to a default, and
// changing a stage to or from `source`.
void change_pipeline(const Override& change, Node& pipeline, const Plugins& plugins);
// Likewise; and other training data does not keep the splits that it would inherit from a corpus.
void apply_users_change(const Override& change, Node& pipeline, const Plugins& plugins);
// Lays a mapping over what the pipeline has at `path`, key by key, as the user's changes.
void merge(const Node& overlay, const Names& path, Node& pipeline, const Plugins& plugins);
void replace_main_data(Node data, Node& pipeline);

}  // namespace tagline::core
