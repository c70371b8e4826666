#pragma once

#include <unicode/utypes.h>

#include <stdexcept>
#include <string>

namespace tagline::tokenizer {

inline void check(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
}

}  // namespace tagline::tokenizer
