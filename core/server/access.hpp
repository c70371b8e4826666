// Who may ask. A page of any site can make its visitor's browser send requests to loopback.
#pragma once

#include <optional>

#include "core/server/message.hpp"

namespace tagline::server {

// The headers of those names.
struct Credentials {
  std::string_view host;
  std::string_view origin;
  std::string_view authorization;
};

// Nothing if the request may go on. With no `token`, it must name this machine as its host, which
// stops a site that points its own name here.
std::optional<Reply> refuse_access(const Credentials& given, std::string_view token,
                                   bool is_public);

}  // namespace tagline::server
