// The lines of a word list, a vector file or a pipeline file, read as the corpus readers read.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/failure.hpp"

namespace tagline::core {

// The file must be UTF-8, gzipped if its name ends in ".gz". Lines are numbered from 1 and come
// without their ends (LF, CRLF or CR) or a byte-order mark.
void for_each_line(const std::string& path,
                   const std::function<void(std::string_view line, std::uint64_t number)>& each);

// The same for a table of words that a program wrote, such as word2vec, which cuts long words off
// in mid-character. Such lines are left out, and `warn` is told how many.
void for_each_whole_line(
    const std::string& path,
    const std::function<void(std::string_view line, std::uint64_t number)>& each, const Warn& warn);

}  // namespace tagline::core
