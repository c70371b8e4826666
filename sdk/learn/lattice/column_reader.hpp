#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tagline/labels/spans.hpp>
#include <vector>

namespace tagline::learn {

// Reads a corpus column as the tags of another scheme. Types are those of `tag_set()`.
class ColumnReader {
 public:
  // With no `target`, the column keeps its own scheme.
  ColumnReader(Layer column, std::optional<labels::Scheme> target);

  const labels::TagSet& tag_set() const { return tag_set_; }
  labels::Scheme scheme() const { return target_; }
  bool keeps_scheme() const { return target_ == source_; }

  // Calls found(unit, tags) for each unit but `?`, with the one or more tags that it may have.
  template <class Found>
  void read(const Found& found) {
    for (const auto sequence : column_.view().sequences()) {
      const Indices units = column_.view().sequence(sequence);
      convert(sequence);
      for (const auto unit : units) {
        if (!is_unknown(units, unit)) found(unit, possible_tags(units, unit));
      }
    }
  }

 private:
  bool is_unknown(Indices units, std::int64_t unit) const {
    return units.contains(unit) && column_.label(static_cast<std::uint32_t>(unit)) == unknown_;
  }
  void convert(std::uint32_t sequence);
  std::span<const labels::Tag> possible_tags(Indices units, std::uint32_t unit);

  Layer column_;
  labels::TagSet tag_set_;
  labels::SpanReader reader_;
  labels::Scheme source_;
  labels::Scheme target_;
  Symbol unknown_ = ~Symbol{0};
  std::vector<labels::Tag> bounded_;  // in BILOU, which shows both edges of a span
  std::vector<labels::Tag> converted_;
  std::vector<labels::Tag> possible_;
};

}  // namespace tagline::learn
