#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tagline/error.hpp>
#include <tagline/layer.hpp>
#include <tagline/option.hpp>
#include <vector>

namespace tagline {

// Handles on the layers that a stage declared; it keeps them as members.
struct Reads {
  std::uint32_t index = 0;
};
struct Writes {
  std::uint32_t index = 0;
};

// See TAGLINE_READ_* and TAGLINE_ROWS_* in abi.h.
enum class Need : std::uint8_t {
  always = 0,
  optional = TAGLINE_READ_OPTIONAL,
  scores = TAGLINE_READ_SCORES,
  for_scores = TAGLINE_READ_FOR_SCORES,
  any_view = TAGLINE_READ_ANY_VIEW,
  held_out = TAGLINE_READ_HELD_OUT,
  restated = TAGLINE_READ_RESTATED,
};
constexpr Need operator|(Need a, Need b) {
  return static_cast<Need>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
enum class Rows : std::uint8_t {
  of_view = TAGLINE_ROWS_OF_VIEW,
  of_symbols = TAGLINE_ROWS_OF_SYMBOLS,
  of_new_view = TAGLINE_ROWS_OF_NEW_VIEW,
};

// A constructor's argument: gives the options, and takes the stage's reads and writes.
class Config {
 public:
  Config(const tagline_setup& setup, std::span<const tagline_option* const> declared)
      : setup_(&setup), declared_(declared) {}

  template <class T>
  T operator[](const Option<T>& option) const {
    return detail::OptionType<T>::read(place(option));
  }

  // Where the user wrote an option, or one item of a list or map: for Error and for `reads`.
  template <class T>
  const tagline_value* place(const Option<T>& option) const {
    for (std::size_t i = 0; i < declared_.size(); ++i) {
      if (std::string_view(declared_[i]->name) == option.name()) return setup_->options[i];
    }
    throw Error(std::string("option '") + option.name() +
                "' is missing from the plugin's `options`");
  }
  template <class T>
  const tagline_value* place(const Option<T>& option, std::size_t item) const {
    return place(option)->items[item];
  }

  Reads reads(std::string_view layer, Kind kinds = Kind::labels, Need need = Need::always,
              const tagline_value* origin = nullptr) const {
    return {setup_->read(setup_->context, to_abi(layer), static_cast<std::uint32_t>(kinds),
                         static_cast<std::uint32_t>(need), origin)};
  }
  // Reads the layer that an option names.
  Reads reads(const Option<std::string>& option, Kind kinds = Kind::labels,
              Need need = Need::always) const {
    return reads((*this)[option], kinds, need, place(option));
  }

  // The layer that bears the stage's name.
  Writes writes(Kind kind, Rows rows = Rows::of_view) const { return writes({}, kind, rows); }
  // The further layer `stage.port`.
  Writes writes(std::string_view port, Kind kind, Rows rows = Rows::of_view) const {
    return {setup_->write(setup_->context, to_abi(port), static_cast<std::uint32_t>(kind),
                          static_cast<std::uint32_t>(rows))};
  }

  std::string_view stage_name() const { return from_abi(setup_->name); }
  std::string_view language() const { return from_abi(setup_->language); }
  // The layers that the pipeline's input brings.
  std::vector<std::string_view> pipeline_inputs() const {
    std::vector<std::string_view> names;
    for (const auto name : std::span(setup_->inputs, setup_->input_count)) {
      names.push_back(from_abi(name));
    }
    return names;
  }

 private:
  const tagline_setup* setup_;
  std::span<const tagline_option* const> declared_;
};

}  // namespace tagline
