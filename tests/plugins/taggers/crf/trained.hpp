#pragma once

#include <gmock/gmock.h>

#include <string>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

using tagline::testing::Layers;
using tagline::testing::StageTester;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

inline StageTester crf_with(const std::string& options, std::uint32_t threads = 1) {
  return StageTester(tagline::tests::plugin_path("crf"), "{" + options + "}", {.threads = threads});
}

inline StageTester trained(const std::string& options, const Layers& data, const Layers& dev = {}) {
  StageTester crf = crf_with(options);
  crf.train(data, dev);
  return crf;
}

inline std::string labels_of(const StageTester& crf, const std::string& words) {
  return crf.run({{"word", {words}}})["stage"][0];
}

inline const Layers people{
    {"word", {"Ann Lee met Bob", "Bob left Oslo", "we met Ann Lee", "we showed Ann Bob"}},
    {"gold", {"B-PER I-PER O B-PER", "B-PER O B-LOC", "O O B-PER I-PER", "O O B-PER B-PER"}}};
