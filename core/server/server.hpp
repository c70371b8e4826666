// `tagline serve`. docs/reference/server.md has the routes and the limits.
#pragma once

#include <functional>
#include <string>
#include <tagline/runner.hpp>

namespace tagline::server {

inline constexpr const char* token_variable = "TAGLINE_TOKEN";

struct Limits {
  std::uint32_t body_bytes = 1 << 20;
  std::uint32_t connections = 1024;
  std::uint32_t seconds = 10;  // for each of receiving, labelling and sending
};

struct Settings {
  std::string model;
  runner::Options options;
  std::string host = "127.0.0.1";
  std::uint16_t port = 8080;
  std::string token;          // that requests must bear; it may be empty only on loopback
  std::uint32_t threads = 0;  // that label; 0 means one for each core
  Limits limits;
};

// Takes a line, which never holds any part of a request. Any thread may call it.
using Log = std::function<void(const std::string&)>;

// Returns after SIGTERM or SIGINT, once the requests in hand are answered. SIGHUP opens the model
// again.
void serve(const Settings& settings, const Log& log);

}  // namespace tagline::server
