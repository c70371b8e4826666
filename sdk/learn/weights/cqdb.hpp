// CRFsuite's table of names, the "constant quark database". Its offsets count from its own start.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::learn::crfsuite {

// The names, by their numbers. No two are the same.
std::vector<std::string_view> read_cqdb(std::string_view chunk, std::size_t count);
std::string write_cqdb(std::span<const std::string_view> names);

}  // namespace tagline::learn::crfsuite
