// lock.yaml: an experiment with nothing left implicit, what it was run with, and what came of it.
#pragma once

#include <filesystem>
#include <string>

#include "core/experiment/provenance.hpp"

namespace tagline::core::experiment {

inline constexpr std::string_view lock_heading =
    "# To repeat this experiment: tagline experiment lock.yaml -o FOLDER\n";

// A file of a catalogue corpus is "corpus:NAME/FILE", wherever corpora are kept. Any other is
// relative to `folder`, and begins with a dot.
std::string portable_path(const std::string& path, const std::filesystem::path& folder);

// `results` is the lines of results.csv; `folder` is where the lock will lie.
std::string write_lock(const Experiment& experiment, const Provenance& provenance,
                       const Names& results, const Plugins& plugins, const std::string& folder);

bool is_lock(const Node& file);

// Fails, naming each, if any of its files is missing or has changed.
Experiment read_lock(const Node& file, const Plugins& plugins, const Context& context);

// A sentence for each version, plugin or SIMD target that is not the lock's.
Names compare_software(const Node& file, const Provenance& provenance);
// A sentence for each line of results.csv that is not the lock's.
Names compare_results(const Node& file, const Names& results);

}  // namespace tagline::core::experiment
