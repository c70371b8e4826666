// Finds the spans of a record, under the keys that are read and under any other.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/base/suggest.hpp"

namespace tagline::core {

// The spans as annotation tools export them. A list of strings is the labels of the whole text.
const nlohmann::json* unnamed_spans(const nlohmann::json& record);

// The other members, or layers under "spans", that seem to hold spans or span tags in a text of
// that size. Those in `read` are passed over.
Names other_span_keys(const nlohmann::json& record, std::size_t text_size, const Names& read);

}  // namespace tagline::core
