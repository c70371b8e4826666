// The language in which a pipeline names a tagger's features.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::learn {

// One layer at one offset, or at any offset of a range.
struct Term {
  std::string layer;
  int first = 0;
  int last = 0;
  std::vector<std::string> among;  // if not empty, all that matters is whether it is one of these
};

// A conjunction. With no terms it is the bias, which fires everywhere.
struct Template {
  std::vector<Term> terms;
  bool sees_previous_label = false;

  // The one spelling that names this template in a model.
  std::string text() const;
};

// Both throw an Error that says what is wrong, but not where the text came from.

// One item of `features`, with its ranges expanded.
std::vector<Template> parse_templates(std::string_view text);
// A template file of CRF++, whose column numbers stand for `columns`.
std::vector<Template> parse_crfpp(std::string_view text, std::span<const std::string_view> columns);

}  // namespace tagline::learn
