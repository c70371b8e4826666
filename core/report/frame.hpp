#pragma once

#include <string>
#include <string_view>

namespace tagline::core::report {

// A whole page, which needs no other file; only its menus need scripts. All four parts are HTML.
std::string framed(std::string_view title, std::string_view subtitle, std::string_view links,
                   std::string_view body);
// Whether `framed` wrote it.
bool is_own_page(std::string_view text);

}  // namespace tagline::core::report
