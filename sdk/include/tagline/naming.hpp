// How a stage that keeps no training text in its model is still inspected by name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/blob.hpp>
#include <tagline/layer.hpp>
#include <tagline/option.hpp>
#include <unordered_set>

namespace tagline {

inline constexpr Option<bool> feature_names_option{
    "feature_names",
    "Keep the names that 'tagline inspect' shows, and so training text, in the model", false};

// Stands for a string or a feature in what `inspect` reports. The runner replaces it with the
// string of that hash in the stage's inputs, or with what Inspectable::name_features gives.
inline std::string hashed_name(std::uint64_t hash) {
  std::string name(1, '#');
  for (int shift = 60; shift >= 0; shift -= 4) name += "0123456789abcdef"[hash >> shift & 15];
  return name;
}

// Reads a text that `inspect` shows, and marks it as training text unless it is of hashed names.
inline std::string_view read_name(BlobReader& blob) {
  const std::string_view name = blob.text();
  const std::string_view first = name.substr(0, name.find(' '));
  const bool is_hashed = first.size() == hashed_name(0).size() && first.starts_with('#') &&
                         first.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
  if (!is_hashed) blob.mark_name(name);
  return name;
}

// The hashes that have no name yet.
class Naming {
 public:
  explicit Naming(const tagline_naming& raw)
      : raw_(&raw), wanted_(raw.hashes, raw.hashes + raw.count) {}

  bool wants(std::uint64_t hash) const { return wanted_.contains(hash); }
  bool is_done() const { return wanted_.empty(); }
  // Ignored unless the hash is wanted.
  void add(std::uint64_t hash, std::string_view name) {
    if (wanted_.erase(hash) > 0) raw_->name(raw_->context, hash, to_abi(name));
  }

 private:
  const tagline_naming* raw_;
  std::unordered_set<std::uint64_t> wanted_;
};

}  // namespace tagline
