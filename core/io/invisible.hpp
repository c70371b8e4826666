#pragma once

#include <string_view>

namespace tagline::core {

// Without the spaces, of any width, and the invisible characters at either end. A joiner beside a
// letter that is not ASCII stays, since some scripts spell with it.
std::string_view visible_part(std::string_view text);

}  // namespace tagline::core
