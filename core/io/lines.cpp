#include "core/io/lines.hpp"

#include "core/io/line_source.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {

void for_each_line(const std::string& path,
                   const std::function<void(std::string_view line, std::uint64_t number)>& each) {
  LineSource source(path, {.encoding_advice = "save it as UTF-8"});
  for (Line line; source.next(line);) each(line.text, line.number);
}

void for_each_whole_line(
    const std::string& path,
    const std::function<void(std::string_view line, std::uint64_t number)>& each,
    const Warn& warn) {
  LineSource source(path, {.encoding_advice = "save it as UTF-8", .keeps_damaged_lines = true});
  std::uint64_t first = 0;
  std::uint64_t damaged = 0;
  std::uint64_t inside_words = 0;
  Line line;
  // Bad bytes inside more than one word in a hundred are another encoding.
  const auto judge = [&] {
    if (100 * inside_words > line.number) {
      throw Failure("{}:{}: this is not UTF-8 text; save it as UTF-8", path, first);
    }
    if (damaged == 0) return;
    warn(fmt::format("{}:{}: left out {} not valid UTF-8", path, first,
                     damaged == 1 ? "1 word that is" : fmt::format("{} words that are", damaged)));
  };
  while (source.next(line)) {
    if (line.is_damaged) {
      if (damaged++ == 0) first = line.number;
      const std::size_t next = line.text.find_first_not_of('\0', line.text.find('\0'));
      if (next != std::string_view::npos && !is_blank(line.text[next])) ++inside_words;
      continue;
    }
    try {
      each(line.text, line.number);
    } catch (...) {
      judge();  // a caller that has enough stops in this way
      throw;
    }
  }
  judge();
}

}  // namespace tagline::core
