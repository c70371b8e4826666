#include <map>
#include <tagline/labels/spellings.hpp>

#include "prefixes.hpp"

namespace tagline::labels {
namespace {

// What people write for "no span". The letters are Cyrillic, Greek and full-width.
bool may_mean_outside(std::string_view label) {
  constexpr std::array<std::string_view, 17> marks{
      "0",      "_",    "-",    "--",  "*",  "\u2013", "\u2014", "\u041E", "\u039F",
      "\uFF2F", "NONE", "NULL", "NAN", "NA", "N/A",    "OTHER",  "0.0"};
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return std::ranges::equal(label, mark, {}, capital); });
}

// One way of joining a position to a type.
struct Joint {
  std::string_view separator;
  bool is_suffix = false;

  // "B-PER", or nothing if the label is not written in this way.
  std::optional<std::string> respell(std::string_view label) const {
    const std::size_t at = is_suffix ? label.rfind(separator) : label.find(separator);
    if (at == std::string_view::npos) return std::nullopt;
    std::string_view position = label.substr(0, at);
    std::string_view type = label.substr(at + separator.size());
    if (is_suffix) std::swap(position, type);
    std::string usual = std::string(position).append("-").append(type);
    const auto parts = split_prefix(usual);
    return parts && parts->type == type ? std::optional(std::move(usual)) : std::nullopt;
  }
};

class Respeller {
 public:
  Respeller(std::span<const std::string_view> labels, std::span<const std::uint64_t> counts)
      : labels_(labels.begin(), labels.end()), counts_(counts.begin(), counts.end()) {
    counts_.resize(labels_.size(), 1);
  }

  // Nine in ten must agree, since a plain label such as `NOUN-S` or `Grade-B` may by chance.
  void respell_joints() {
    const std::uint64_t inside = count([](auto label) { return !is_no_type(label); });
    const std::uint64_t usual = count([](auto label) { return split_prefix(label).has_value(); });
    if (10 * usual >= 9 * inside) return;
    for (const std::string_view separator : {"-", "_", ":", ".", "/", " ", "\u2011", "\u2013"}) {
      for (const Joint joint : {Joint{separator, true}, Joint{separator, false}}) {
        const std::uint64_t fits = count([&](auto label) { return joint.respell(label); });
        if (10 * fits < 9 * inside || !shows_spans(joint)) continue;
        for (std::string& label : labels_) label = joint.respell(label).value_or(label);
        return;
      }
    }
  }

  // A mark that is rarer than `O` is a slip, and stays a stray so that it is named.
  void respell_outside(bool are_spans) {
    const std::uint64_t marks = count(may_mean_outside);
    // Among numbered classes, 0 is one more.
    are_spans = are_spans && count([](auto label) { return label.starts_with('1'); }) == 0;
    if (marks == 0 || !(are_spans || has_prefixes() || has_bare_types_among_zeros())) return;
    const std::uint64_t outside = count(is_outside);
    const std::uint64_t all = count([](auto /*label*/) { return true; });
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (!may_mean_outside(labels_[i]) || counts_[i] <= outside) continue;
      // Where types have no prefix, a word such as `Other` may be one.
      const bool is_word = capital(labels_[i][0]) >= 'A' && capital(labels_[i][0]) <= 'Z';
      if (!is_word || 2 * counts_[i] > all || has_prefixes()) labels_[i] = "O";
    }
  }

  std::vector<std::string> take() { return std::move(labels_); }

 private:
  static bool is_no_type(std::string_view label) {
    return is_outside(label) || label == "o" || label == unknown_label || may_mean_outside(label);
  }

  template <class Test>
  std::uint64_t count(const Test& test) const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (counts_[i] > 0 && test(std::string_view(labels_[i]))) sum += counts_[i];
    }
    return sum;
  }

  // Some tokens are outside, or else some spans begin and some go on.
  bool shows_spans(Joint joint) const {
    const auto has = [&](Position position) {
      return count([&](auto label) {
               const auto usual = joint.respell(label);
               return usual && split_prefix(*usual)->position == position;
             }) > 0;
    };
    const bool has_outside = count([](auto label) { return is_no_type(label); }) > 0;
    if (has(Position::begin)) return has_outside || has(Position::inside) || has(Position::last);
    return has_outside && (has(Position::inside) || has(Position::unit));
  }

  bool has_prefixes() const {
    const std::uint64_t inside = count([](auto label) { return !is_no_type(label); });
    const std::uint64_t typed =
        count([](auto label) { return !is_outside(label) && is_span_tag(label); });
    const std::uint64_t begins = count([](auto label) { return label == "B"; });
    const std::uint64_t prefixed =
        count([](auto label) { return split_prefix(label).has_value(); });
    return typed > 0 ? 2 * prefixed >= inside : begins > 0 && prefixed == inside;
  }

  // `PER PER 0`, but not classes that are numbered.
  bool has_bare_types_among_zeros() const {
    const std::uint64_t zeros = count([](auto label) { return label == "0"; });
    const std::uint64_t types = count([](auto label) {
      return label.size() > 1 && capital(label[0]) >= 'A' && capital(label[0]) <= 'Z';
    });
    return types > 0 && zeros >= types &&
           zeros + types == count([](auto label) { return label != unknown_label; });
  }

  std::vector<std::string> labels_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace

LabelCounts::LabelCounts(Layer column) : counts(column.dictionary().size()) {
  for (const Symbol symbol : column.dictionary().symbols()) {
    labels.push_back(column.dictionary()[symbol]);
  }
  for (const auto unit : column.view().units()) ++counts[column.label(unit)];
}

std::vector<std::string> usual_spellings(std::span<const std::string_view> labels,
                                         std::span<const std::uint64_t> counts, bool are_spans) {
  Respeller respeller(labels, counts);
  respeller.respell_joints();
  respeller.respell_outside(are_spans);
  return respeller.take();
}

bool are_prefixed_tags(std::span<const std::string_view> column) {
  std::map<std::string_view, std::uint64_t> counts;
  for (const std::string_view label : column) ++counts[label];
  LabelCounts found;
  for (const auto& [label, count] : counts) {
    found.labels.push_back(label);
    found.counts.push_back(count);
  }
  return TagSet(found.labels, found.counts).style() == TagSet::Style::prefixed;
}

bool is_span_tag(std::string_view label) {
  const auto parts = split_prefix(label);
  return label == "O" || (parts && !parts->type.empty());
}

}  // namespace tagline::labels
