#include "vector_file.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <tagline/text/blank_words.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::word_vectors {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view field) {
  Number number{};
  const auto [end, error] = std::from_chars(field.begin(), field.end(), number);
  return error == std::errc() && end == field.end() ? std::optional(number) : std::nullopt;
}

// Lines are read from the right, because a word may hold spaces.
std::string_view take_last_field(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::size_t start = line.size();
  while (start > 0 && !is_blank(line[start - 1])) --start;
  const std::string_view field = line.substr(start);
  while (start > 0 && is_blank(line[start - 1])) --start;
  line = line.substr(0, start);
  return field;
}

class VectorParser {
 public:
  explicit VectorParser(const Path& file) : file_(file.name) {}

  // The line's word, if it has one; its numbers are then in `vector`.
  std::string_view read(std::string_view line, std::uint64_t number) {
    vector_count_ += number - line_number_ - 1;  // those that the host left out
    line_number_ = number;
    std::string_view rest = text::trim(line);
    if (rest.empty()) return {};
    const bool is_indented = rest.data() != line.data();
    if (vector_.empty()) {
      if (read_header(rest)) return {};
      set_dimensions(count_numbers(rest, is_indented));
    }
    // Many words of a pruned table share one vector, which need not be parsed again.
    if (!numbers_.empty() && rest.ends_with(numbers_)) {
      rest = text::trim(rest.substr(0, rest.size() - numbers_.size()));
    } else {
      read_numbers(rest);
    }
    if (rest.empty() && !is_indented) throw miscounted("fewer");
    if (rest.empty()) blank_words_.add(number);
    std::string_view start = rest;
    const std::string_view last = take_last_field(start);
    if (!start.empty() && last.find('.') != std::string_view::npos && parse<double>(last)) {
      throw miscounted("more");
    }
    ++vector_count_;
    return rest;
  }

  std::span<const float> vector() const { return vector_; }
  std::uint64_t vector_count() const { return vector_count_; }
  const text::BlankWords& blank_words() const { return blank_words_; }
  std::uint64_t promised_count() const { return promised_count_; }

 private:
  void set_dimensions(std::size_t count) {
    constexpr std::size_t max_size = 4096;  // finding principal components takes its square
    if (count < 2 || count > max_size) {
      throw fault(fmt::format(
          "expected a word and then 2 to {} numbers, parted by spaces and with decimal points",
          max_size));
    }
    vector_.resize(count);
  }

  bool read_header(std::string_view line) {
    const auto size = parse<std::size_t>(take_last_field(line));
    const auto count = parse<std::uint64_t>(line);
    if (!size || !count) return false;
    set_dimensions(*size);
    promised_count_ = *count;
    return true;
  }

  static std::size_t count_numbers(std::string_view line, bool may_lack_word) {
    std::size_t count = 0;
    while (parse<double>(take_last_field(line)) && (may_lack_word || !line.empty())) ++count;
    return count;
  }

  void read_numbers(std::string_view& rest) {
    const std::string_view whole = rest;
    for (auto left = vector_.size(); left > 0; --left) {
      const std::string_view field = take_last_field(rest);
      const auto value = parse<double>(field);
      if (!value && rest.empty()) throw miscounted("fewer");
      if (!value || !std::isfinite(static_cast<float>(*value))) {
        throw fault(fmt::format("expected {} finite numbers after the word, but found '{}'",
                                vector_.size(), text::first_code_points(field, 40)));
      }
      vector_[left - 1] = static_cast<float>(*value);
    }
    numbers_ = rest.empty() ? "" : whole.substr(rest.size());
  }

  Error miscounted(std::string_view how) const {
    return fault(
        fmt::format("expected a word and {} numbers, as the first line has it, but found {}",
                    vector_.size(), how));
  }
  Error fault(std::string_view what) const {
    return Error(fmt::format("{}:{}: {}; fix or remove the line", file_, line_number_, what));
  }

  std::string_view file_;
  std::uint64_t line_number_ = 0;
  std::uint64_t promised_count_ = 0;
  std::uint64_t vector_count_ = 0;
  text::BlankWords blank_words_;
  std::vector<float> vector_;
  std::string numbers_;  // the text of `vector_`, from the blank before it
};

}  // namespace

void read_vectors(const Path& file, const Host& host, std::optional<int> max_words,
                  const TakeVector& take) {
  if (file.name.ends_with(".bin") || file.name.ends_with(".bin.gz")) {
    throw Error(fmt::format("{}: binary vectors cannot be read; save them as text", file.name));
  }
  struct HasEnough : std::exception {};
  VectorParser parser(file);
  int taken = 0;
  bool has_enough = false;
  try {
    host.read_whole_lines(file, [&](std::string_view line, std::uint64_t number) {
      const std::string_view word = parser.read(line, number);
      if (word.empty()) return;
      take(word, parser.vector());
      if (++taken == max_words) throw HasEnough();
    });
  } catch (const HasEnough&) {
    has_enough = true;
  }
  if (const auto message = parser.blank_words().describe(file.name)) host.warn(*message);
  if (has_enough) return;
  if (taken == 0) throw Error(fmt::format("{} has no vectors; is it the right file?", file.name));
  if (parser.vector_count() < parser.promised_count()) {
    host.warn(fmt::format("{} has {} vectors, but its header says {}; was it cut short?", file.name,
                          parser.vector_count(), parser.promised_count()));
  }
}

}  // namespace tagline::word_vectors
