// The option that the second-order taggers share.
#pragma once

#include <tagline/config.hpp>

namespace tagline::learn {

inline constexpr auto beam_option =
    Option<double>{"beam", "Drop paths this many times less likely than the best; 0 drops none",
                   1000}
        .at_least(0)
        .at_run_time();

inline double beam_of(const Config& config) {
  const double ratio = config[beam_option];
  if (ratio > 0 && ratio < 1) {
    throw Error("'beam' is a ratio of probabilities: at least 1, or 0 for an exact search",
                config.place(beam_option));
  }
  return ratio;
}

}  // namespace tagline::learn
