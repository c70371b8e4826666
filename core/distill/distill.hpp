// Trains a pipeline on its own gold and on a teacher's labels for plain text.
#pragma once

#include <optional>

#include "core/distill/comparison.hpp"

namespace tagline::core::distill {

struct Request {
  std::string teacher;  // a model, or a pipeline that has nothing to learn
  std::string pipeline;
  Names texts;
  ReadOptions reading;  // of those, but for the format
  std::string output;
  std::string cache;  // the file that keeps the teacher's labels
  // The teacher stops at the first of these to be reached.
  std::uint64_t max_tokens = 0;
  std::optional<double> max_minutes;
};

struct Outcome {
  std::uint64_t sentences = 0;  // that the teacher's labels added
  std::uint64_t tokens = 0;
  std::vector<Figures> figures;  // of the teacher, the student, and the student without it
};

// The session's overrides are for the pipeline.
Outcome run(const Request& request, const Session& session);

}  // namespace tagline::core::distill
