// From a record's offsets to bytes of its text, whichever way the annotation tool counted.
#pragma once

#include <array>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/formats/read/reader.hpp"

namespace tagline::core {

// A token or span as the record gives it.
struct GivenRange {
  double start = 0;
  double end = 0;
  std::string_view text;  // what it says that it covers, or empty
};

// Any of the parts may be null. `whole` is for the message.
GivenRange given_range(const nlohmann::json* start, const nlohmann::json* end,
                       const nlohmann::json* text, const nlohmann::json& whole);

// One way of counting.
struct Counting {
  // How the text was spelt when it was counted.
  enum class Spelling : std::uint8_t { as_written, crlf_as_one, lf_as_two, accents_composed };
  enum class Bounds : std::uint8_t { end_excluded, end_included, from_one };
  static constexpr std::size_t count = 36;

  static Counting at(std::size_t index) {
    return {static_cast<OffsetUnit>(index % 3), static_cast<Spelling>(index / 3 % 4),
            static_cast<Bounds>(index / 12)};
  }
  std::size_t index() const {
    return static_cast<std::size_t>(unit) + 3 * static_cast<std::size_t>(spelling) +
           12 * static_cast<std::size_t>(bounds);
  }

  OffsetUnit unit = OffsetUnit::code_points;
  Spelling spelling = Spelling::as_written;
  Bounds bounds = Bounds::end_excluded;
};

// For each way of counting, the records that fit some way, but not that one.
using Misfits = std::array<std::uint64_t, Counting::count>;

// For one text. All of a record's spans are counted in one way. Where two ways fit and give
// different spans, the rest of the file decides; if it cannot, the record is refused.
class OffsetReader {
 public:
  // Adds what the record shows to `seen`, and asks for the file's misfits only when in doubt.
  OffsetReader(std::string_view text, std::optional<OffsetUnit> declared, Misfits& seen,
               std::function<const Misfits&()> of_file);

  // A word may be spelt otherwise than its text, so tokens are not held to it.
  std::vector<Range> place_tokens(std::span<const GivenRange> tokens);
  // With `is_native`, they are in tagline's own layout, and so in code points if that fits.
  std::vector<Range> place_spans(std::span<const GivenRange> spans, bool is_native);

 private:
  struct Placing {
    Counting counting;
    std::vector<Range> ranges;
    bool is_clean = true;  // no range that lacks its text begins or ends within a word
  };
  using Placings = std::vector<Placing>;

  bool is_ascii() const;
  Counting simplified(Counting counting) const;
  const std::vector<std::uint32_t>& bytes_by_offset(Counting counting);
  std::optional<Range> bytes_of(const GivenRange& given, Counting counting);
  std::optional<Placing> place(std::span<const GivenRange> given, Counting counting);
  Placings all_that_fit(std::span<const GivenRange> spans, bool have_text);
  Placing choose(Placings placings) const;
  Placing choose_without_text(std::span<const GivenRange> spans, Placings placings);
  std::uint64_t misfits(Counting counting) const;
  const Placing* favoured_by_file(const Placings& placings) const;
  // The first range that differs, white space at its ends aside.
  std::optional<std::size_t> difference(const Placing& a, const Placing& b) const;
  bool all_agree(const Placings& placings) const;
  [[noreturn]] void refuse_misfit(std::span<const GivenRange> given);
  [[noreturn]] void refuse_to_guess(const Placings& placings) const;

  std::string_view text_;
  std::optional<OffsetUnit> declared_;
  Counting usual_;
  std::optional<Counting> of_tokens_;
  Misfits& seen_;
  std::function<const Misfits&()> of_file_;
  unsigned char greatest_byte_;
  bool has_crlf_;
  std::array<std::vector<std::uint32_t>, 12> tables_;  // by unit and spelling
};

}  // namespace tagline::core
