#include "core/io/lines.hpp"

#include "core/io/line_source.hpp"

namespace tagline::core {

void for_each_line(const std::string& path,
                   const std::function<void(std::string_view line, std::uint64_t number)>& each) {
  LineSource source(path, {.encoding_advice = "save it as UTF-8"});
  for (Line line; source.next(line);) each(line.text, line.number);
}

}  // namespace tagline::core
