#include "vector_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <tagline/text/blank_words.hpp>
#include <tagline/text/unicode.hpp>

#include "binary_file.hpp"
#include "fields.hpp"

namespace tagline::word_vectors {
namespace {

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
    if (count < 2 || count > max_file_dimensions) {
      throw fault(fmt::format(
          "expected a word and then 2 to {} numbers, parted by spaces and with decimal points",
          max_file_dimensions));
    }
    vector_.resize(count);
  }

  bool read_header(std::string_view line) {
    const auto header = parse_header(line);
    if (!header) return false;
    set_dimensions(header->dimensions);
    promised_count_ = header->count;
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

struct HasEnough : std::exception {};

// Calls read(take). Returns false if that was stopped at `max_words`.
template <class Read>
bool read_all(const std::string& name, std::optional<int> max_words, const TakeVector& take,
              const Read& read) {
  int taken = 0;
  try {
    read([&](std::string_view word, std::span<const float> vector) {
      take(word, vector);
      if (++taken == max_words) throw HasEnough();
    });
  } catch (const HasEnough&) {
    return false;
  }
  if (taken == 0) throw Error(fmt::format("{} has no vectors; is it the right file?", name));
  return true;
}

void read_text(const Path& file, const Host& host, std::optional<int> max_words,
               const TakeVector& take) {
  VectorParser parser(file);
  const bool is_whole = read_all(file.name, max_words, take, [&](const TakeVector& each) {
    host.read_whole_lines(file, [&](std::string_view line, std::uint64_t number) {
      if (const auto word = parser.read(line, number); !word.empty()) each(word, parser.vector());
    });
  });
  if (const auto message = parser.blank_words().describe(file.name)) host.warn(*message);
  if (is_whole && parser.vector_count() < parser.promised_count()) {
    host.warn(fmt::format("{} has {} vectors, but its header says {}; was it cut short?", file.name,
                          parser.vector_count(), parser.promised_count()));
  }
}

template <class ReadBytes>
void read_binary(const std::string& name, const Host& host, std::optional<int> max_words,
                 const TakeVector& take, const ReadBytes& read_bytes) {
  BinaryParser parser(name);
  read_all(name, max_words, take, [&](const TakeVector& each) {
    read_bytes([&](std::string_view bytes) { parser.read(bytes, each); });
    parser.finish();
  });
  parser.warn_of_left_out(host);
}

bool is_binary(const Path& file, const Host& host) {
  // A pipe can be read only once.
  if (std::error_code error; !std::filesystem::is_regular_file(file.name, error)) return false;
  constexpr std::size_t sample_bytes = 1 << 17;
  std::string start;
  try {
    host.read_bytes(file, [&](std::string_view bytes) {
      if (start.append(bytes).size() >= sample_bytes) throw HasEnough();
    });
  } catch (const HasEnough&) {
    start.resize(sample_bytes);
  }
  return word_vectors::is_binary(start, file.name);
}

}  // namespace

void read_vectors(const Path& file, const Host& host, std::optional<int> max_words,
                  const TakeVector& take) {
  if (!is_binary(file, host)) return read_text(file, host, max_words, take);
  read_binary(file.name, host, max_words, take,
              [&](const auto& part) { host.read_bytes(file, part); });
}

void read_encoder(const std::string& model, std::size_t dimensions, const Host& host,
                  std::optional<int> max_words, const TakeVector& take) {
  const std::string count = std::to_string(dimensions);
  const std::array<std::string_view, 3> words{"encoder-pieces", model, count};
  read_binary(model, host, max_words, take,
              [&](const auto& part) { host.read_exported(words, part); });
}

}  // namespace tagline::word_vectors
