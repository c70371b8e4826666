#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <tagline/runner.hpp>

namespace tagline::server {

struct Reply {
  unsigned status = 200;
  std::string body;
  std::string_view type = "application/json";
  std::string_view allowed;  // the methods, with status 405
};

inline Reply json_reply(const nlohmann::json& value, unsigned status = 200) {
  return {status, value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"};
}

inline Reply error_reply(unsigned status, const std::string& message) {
  return json_reply({{"error", message}}, status);
}

// The body of a request, which must be an object.
inline nlohmann::json parse_body(std::string_view body) {
  nlohmann::json value = nlohmann::json::parse(body, nullptr, false);
  if (!value.is_object()) throw runner::InputError("the body must be a JSON object, in UTF-8");
  return value;
}

}  // namespace tagline::server
