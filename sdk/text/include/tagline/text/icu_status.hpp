#pragma once

#include <unicode/utypes.h>

#include <stdexcept>
#include <string>

namespace tagline::text {

inline void require_success(UErrorCode status) {
  if (U_FAILURE(status))
    throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

}  // namespace tagline::text
