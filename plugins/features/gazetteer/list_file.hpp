#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tagline/host.hpp>

namespace tagline::gazetteer {

struct ListFormat {
  std::optional<std::string> column;  // a number from 1, or a name in the header row
  bool has_header = false;
};

// Calls `take` with each entry of a list or a table, as an editor or a spreadsheet saved it.
void read_list(const Host& host, const Path& path, const ListFormat& format,
               const std::function<void(std::string_view)>& take);

}  // namespace tagline::gazetteer
