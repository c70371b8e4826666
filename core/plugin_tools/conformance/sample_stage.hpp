#pragma once

#include <vector>

#include "core/config/overrides.hpp"
#include "core/host/hosted_stage.hpp"

namespace tagline::core {

struct SampleStage {
  StageSetup setup;
  Node entry;  // its options as a pipeline file would give them
};

// A stage of any plugin, for when there is no pipeline. It has the options `given`, and stand-ins
// for other required ones. If the plugin wants more, as a tagger wants features, it borrows those
// of the first stage of the starter pipeline that suit it.
SampleStage sample_stage(const Plugin& plugin, const std::vector<Override>& given);

}  // namespace tagline::core
