#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tagline::core {

// XXH3_64bits. Models store these values, so it can never change.
std::uint64_t hash_of(std::string_view bytes);

// XXH3_128bits in hexadecimal: names content, but is no defence against forgery.
std::string fingerprint(std::string_view bytes);

}  // namespace tagline::core
