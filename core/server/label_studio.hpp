#pragma once

#include "core/server/routes.hpp"

namespace tagline::server {

// Answers as a machine-learning backend of Label Studio does, in the names that the project's
// labelling configuration has.
Reply predict_tasks(const Served& served, std::string_view body);

}  // namespace tagline::server
