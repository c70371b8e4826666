// A plugin's options. One declaration gives validation, `plugin describe`, the schema and the docs.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagline {

// A file to read while training, through Host::read_lines. It may be gone when the model runs.
struct Path {
  std::string name;
};

// The text of a small file. The model keeps a copy, so a constructor may rely on it.
struct FileText {
  std::string text;
};

// A YAML mapping, in the order written.
template <class T>
using Map = std::vector<std::pair<std::string, T>>;

namespace detail {

template <std::uint32_t Type, class DefaultType = const char*>
struct ScalarOption {
  using Default = DefaultType;
  static constexpr std::uint32_t type = Type;
  static constexpr std::uint32_t shape = TAGLINE_SHAPE_ONE;
  static constexpr bool may_be_unset = false;
};

template <class T>
struct OptionType;

template <>
struct OptionType<bool> : ScalarOption<TAGLINE_TYPE_BOOL, bool> {
  static bool read(const tagline_value* value) { return value->integer != 0; }
};
template <>
struct OptionType<int> : ScalarOption<TAGLINE_TYPE_INTEGER, int> {
  static int read(const tagline_value* value) { return static_cast<int>(value->integer); }
};
template <>
struct OptionType<double> : ScalarOption<TAGLINE_TYPE_REAL, double> {
  static double read(const tagline_value* value) { return value->real; }
};
template <>
struct OptionType<std::string> : ScalarOption<TAGLINE_TYPE_STRING> {
  static std::string read(const tagline_value* value) { return std::string(from_abi(value->text)); }
};
template <>
struct OptionType<Path> : ScalarOption<TAGLINE_TYPE_PATH> {
  static Path read(const tagline_value* value) { return {std::string(from_abi(value->text))}; }
};
template <>
struct OptionType<FileText> : ScalarOption<TAGLINE_TYPE_FILE_TEXT> {
  static FileText read(const tagline_value* value) { return {std::string(from_abi(value->text))}; }
};
template <class T>
struct OptionType<std::optional<T>> : OptionType<T> {
  static constexpr bool may_be_unset = true;
  static std::optional<T> read(const tagline_value* value) {
    if (value == nullptr) return std::nullopt;
    return OptionType<T>::read(value);
  }
};

template <class T, std::uint32_t Shape>
struct CollectionOption : ScalarOption<OptionType<T>::type> {
  static constexpr std::uint32_t shape = Shape;
  static constexpr bool may_be_unset = true;
  static std::span<const tagline_value* const> items(const tagline_value* value) {
    if (value == nullptr) return {};
    return {value->items, value->count};
  }
};
template <class T>
struct OptionType<std::vector<T>> : CollectionOption<T, TAGLINE_SHAPE_LIST> {
  static std::vector<T> read(const tagline_value* value) {
    std::vector<T> list;
    for (const auto* item : OptionType::items(value)) list.push_back(OptionType<T>::read(item));
    return list;
  }
};
template <class T>
struct OptionType<Map<T>> : CollectionOption<T, TAGLINE_SHAPE_MAP> {
  static Map<T> read(const tagline_value* value) {
    Map<T> map;
    for (const auto* item : OptionType::items(value)) {
      map.emplace_back(from_abi(item->key), OptionType<T>::read(item));
    }
    return map;
  }
};

}  // namespace detail

// T is bool, int, double, std::string, Path or FileText, or a std::optional, std::vector or Map of
// one. A bare T with no default must be set. The default of a list or a map is written in YAML.
//
//   static constexpr auto length = Option<int>{"length", "The longest affix", 4}.between(1, 10);
template <class T>
class Option {
  using Type = detail::OptionType<T>;

 public:
  constexpr Option(const char* name, const char* help)
      : name_(name), help_(help), flags_(Type::may_be_unset ? 0 : TAGLINE_OPTION_REQUIRED) {}
  constexpr Option(const char* name, const char* help, typename Type::Default default_value)
      : name_(name), help_(help), default_(default_value) {}

  constexpr Option between(double minimum, double maximum) const {
    Option bounded = *this;
    bounded.minimum_ = minimum;
    bounded.maximum_ = maximum;
    return bounded;
  }
  constexpr Option at_least(double minimum) const {
    return between(minimum, std::numeric_limits<double>::infinity());
  }
  // As in one_of("online|lbfgs").
  constexpr Option one_of(const char* choices) const {
    Option limited = *this;
    limited.choices_ = choices;
    return limited;
  }
  // For a list or a map, which may otherwise be left out.
  constexpr Option required() const { return with_flag(TAGLINE_OPTION_REQUIRED); }
  // Training ignores this option, so `--set` may change it on a trained model.
  constexpr Option at_run_time() const { return with_flag(TAGLINE_OPTION_RUN_TIME); }
  // For a string that may name a folder: that is given in full, and a model hides its name.
  constexpr Option or_folder() const { return with_flag(TAGLINE_OPTION_OR_FOLDER); }

  constexpr const char* name() const { return name_; }

  // The result points into `default_text`.
  tagline_option declare(std::string& default_text) const {
    if (default_) default_text = as_yaml(*default_);
    return {.size = sizeof(tagline_option),
            .type = Type::type,
            .shape = Type::shape,
            .flags = flags_,
            .name = name_,
            .help = help_,
            .default_value = default_ ? default_text.c_str() : nullptr,
            .choices = choices_,
            .minimum = minimum_,
            .maximum = maximum_};
  }

 private:
  constexpr Option with_flag(std::uint32_t flag) const {
    Option flagged = *this;
    flagged.flags_ |= flag;
    return flagged;
  }

  static std::string as_yaml(typename Type::Default value) {
    if constexpr (std::is_same_v<decltype(value), bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<decltype(value)>) {
      std::array<char, 32> digits{};
      return {digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
    } else if constexpr (Type::shape != TAGLINE_SHAPE_ONE) {
      return value;
    } else {
      std::string quoted = "'";
      for (const char c : std::string_view(value)) quoted.append(c == '\'' ? 2 : 1, c);
      return quoted + "'";
    }
  }

  const char* name_;
  const char* help_;
  std::uint32_t flags_ = 0;
  std::optional<typename Type::Default> default_;
  const char* choices_ = nullptr;
  double minimum_ = 0;
  double maximum_ = 0;
};

}  // namespace tagline
