// What the server answers. openapi.json describes the same routes.
#pragma once

#include <memory>

#include "core/server/message.hpp"
#include "core/server/metrics.hpp"
#include "core/server/server.hpp"

namespace tagline::server {

struct Served {
  // Fails unless the model opens and labels.
  static std::shared_ptr<const Served> open(const Settings& settings, const Log& log);

  runner::Model model;
  std::string version;  // a part of its checksum
};

// Refuses the request if the model needs more than text.
void require_raw_text(const Served& served);

// It has one of the two functions.
struct Route {
  std::string_view path;
  Reply (*get)(const Served&, const Metrics&) = nullptr;          // at once
  Reply (*post)(const Served&, std::string_view body) = nullptr;  // on a thread that labels
  bool is_public = false;                                         // it needs no token
  bool takes_jsonl = false;                                       // and gives a line for each line
};

// Null if there is none.
const Route* find_route(std::string_view path);
// A failure becomes a reply too.
Reply answer_post(const Route& route, const Served& served, std::string_view body);

}  // namespace tagline::server
