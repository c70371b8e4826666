#pragma once

#include <string>
#include <vector>

namespace tagline::gazetteer {

// The countries, world regions and time-zone cities that ICU's CLDR data names in a language.
// Empty for a language that ICU does not know.
std::vector<std::string> cldr_places(const std::string& language);

}  // namespace tagline::gazetteer
