// A stage's feature templates, tied to the layers that they read.
#pragma once

#include <cstdint>
#include <string>
#include <tagline/learn/features/templates.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline::learn {

class Features {
 public:
  // Declares the layers that the template reads; errors point at `origin`. A template that is
  // already there is ignored, and so is a bare label[-1], which every model has.
  void add(const Template& conjunction, const Config& config, const tagline_value* origin);
  // Likewise for each template that an option lists.
  void add_listed(const Config& config, const Option<std::vector<std::string>>& option,
                  bool has_previous_label = true);
  // As `add`, but a template is ignored if it reads a layer that none of the others does.
  void add_derived(const Template& conjunction);

  std::uint32_t size() const { return static_cast<std::uint32_t>(templates_.size()); }
  const std::string& text(std::uint32_t number) const { return templates_[number].text; }
  bool has(std::string_view text) const;
  // The key of the feature that a template of one term has for a string.
  std::uint64_t key(std::uint32_t number, std::string_view string) const;

 private:
  friend class Extractor;

  using NamedLayer = std::pair<std::string, Reads>;
  struct Source {
    Reads layer;
    int first;
    int last;
    std::vector<std::uint64_t> among;  // sorted hashes
  };
  struct Compiled {
    std::string text;
    std::uint64_t seed;
    std::vector<Source> sources;
    bool sees_previous_label;
    int offset;  // that of all its terms, or `scattered`
  };
  static constexpr int scattered = 1 << 16;

  std::vector<Compiled> templates_;  // by offset, so that those of one word lie together
  std::vector<NamedLayer> layers_;
};

}  // namespace tagline::learn
