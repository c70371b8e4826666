#include "cldr_places.hpp"

#include <unicode/locdspnm.h>
#include <unicode/region.h>
#include <unicode/timezone.h>
#include <unicode/tznames.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <tagline/error.hpp>

namespace tagline::gazetteer {
namespace {

// Asked about any other language, ICU would answer in that of the machine.
bool is_known(const icu::Locale& locale) {
  std::int32_t count = 0;
  const icu::Locale* all = icu::Locale::getAvailableLocales(count);
  return std::ranges::any_of(std::span(all, count), [&](const icu::Locale& known) {
    return std::string_view(known.getLanguage()) == locale.getLanguage();
  });
}

// CLDR words its names for menus; running text says "Myanmar", not "Myanmar (Burma)".
void add_forms(icu::UnicodeString name, std::vector<std::string>& places) {
  if (name.isBogus() || name.isEmpty()) return;
  std::string written;
  places.push_back(name.toUTF8String(written));
  for (const std::string_view aside : {" (", "（", " - ", " – ", ", "}) {
    if (const auto at = written.find(aside); at != std::string::npos) {
      places.push_back(written.substr(0, at));
    }
  }
  if (name.indexOf(u" & ") >= 0) {
    name.findAndReplace(u" & ", u" and ").toUTF8String(places.emplace_back());
  }
}

void add_regions(const icu::Locale& locale, std::vector<std::string>& places, UErrorCode& status) {
  for (const UDisplayContext length : {UDISPCTX_LENGTH_FULL, UDISPCTX_LENGTH_SHORT}) {
    std::array contexts{length, UDISPCTX_NO_SUBSTITUTE};
    const std::unique_ptr<icu::LocaleDisplayNames> names(
        icu::LocaleDisplayNames::createInstance(locale, contexts.data(), contexts.size()));
    for (const URegionType type : {URGN_TERRITORY, URGN_CONTINENT, URGN_SUBCONTINENT}) {
      const std::unique_ptr<icu::StringEnumeration> codes(icu::Region::getAvailable(type, status));
      if (U_FAILURE(status)) return;
      while (const char* code = codes->next(nullptr, status)) {
        icu::UnicodeString name;
        add_forms(names->regionDisplayName(code, name), places);
      }
    }
  }
}

void add_cities(const icu::Locale& locale, std::vector<std::string>& places, UErrorCode& status) {
  const std::unique_ptr<icu::TimeZoneNames> names(
      icu::TimeZoneNames::createInstance(locale, status));
  const std::unique_ptr<icu::StringEnumeration> zones(icu::TimeZone::createTimeZoneIDEnumeration(
      UCAL_ZONE_TYPE_CANONICAL_LOCATION, nullptr, nullptr, status));
  if (U_FAILURE(status)) return;
  while (const icu::UnicodeString* zone = zones->snext(status)) {
    icu::UnicodeString name;
    add_forms(names->getExemplarLocationName(*zone, name), places);
  }
}

}  // namespace

std::vector<std::string> cldr_places(const std::string& language) {
  const icu::Locale locale = icu::Locale::createCanonical(language.c_str());
  std::vector<std::string> places;
  if (!is_known(locale)) return places;
  UErrorCode status = U_ZERO_ERROR;
  add_regions(locale, places, status);
  add_cities(locale, places, status);
  if (U_FAILURE(status)) {
    throw Error(std::string("cannot read ICU's place names: ") + u_errorName(status));
  }
  return places;
}

}  // namespace tagline::gazetteer
