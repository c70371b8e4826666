// The lines of a word list, a vector file or a pipeline file, read as the corpus readers read.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tagline::core {

// The file must be UTF-8, gzipped if its name ends in ".gz". Lines are numbered from 1 and come
// without their ends (LF, CRLF or CR) or a byte-order mark.
void for_each_line(const std::string& path,
                   const std::function<void(std::string_view line, std::uint64_t number)>& each);

}  // namespace tagline::core
