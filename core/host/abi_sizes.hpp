// A plugin's struct may be as short as it was in the first release, however it has grown since.
#pragma once

#include <tagline/abi.h>

#include <cstddef>

namespace tagline::core {

template <class Struct>
inline constexpr std::size_t first_size = 0;

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration
#define TAGLINE_FIRST_ENDED_WITH(Struct, member) \
  template <>                                    \
  inline constexpr std::size_t first_size<Struct> = offsetof(Struct, member) + sizeof(void*)
// NOLINTEND(bugprone-macro-parentheses)

TAGLINE_FIRST_ENDED_WITH(tagline_view, document_starts);
TAGLINE_FIRST_ENDED_WITH(tagline_layer, key);
TAGLINE_FIRST_ENDED_WITH(tagline_plugin, ability);
TAGLINE_FIRST_ENDED_WITH(tagline_train_ability, load);
TAGLINE_FIRST_ENDED_WITH(tagline_calibrate_ability, load_calibration);
TAGLINE_FIRST_ENDED_WITH(tagline_import_ability, convert);
TAGLINE_FIRST_ENDED_WITH(tagline_teach_ability, teach);
TAGLINE_FIRST_ENDED_WITH(tagline_tokenize_ability, cut);
TAGLINE_FIRST_ENDED_WITH(tagline_evaluate_ability, summarise);
TAGLINE_FIRST_ENDED_WITH(tagline_inspect_ability, explain);
#undef TAGLINE_FIRST_ENDED_WITH

template <>
inline constexpr std::size_t first_size<tagline_option> =
    offsetof(tagline_option, maximum) + sizeof(double);

template <class Struct>
bool has_first_members(const Struct& given) {
  static_assert(first_size<Struct> > 0);
  return given.size >= first_size<Struct>;
}

}  // namespace tagline::core
