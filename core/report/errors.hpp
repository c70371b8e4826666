// Lists of errors, for a terminal and as a page.
#pragma once

#include <span>

#include "core/review/label_check.hpp"

namespace tagline::core::report {

// One layer's, under a heading for each kind, which has at most `top` of them.
std::string errors_as_text(std::span<const LabelError> errors, std::size_t top);
std::string errors_as_page(std::span<const LabelError> errors, const std::string& data,
                           const std::string& language);

std::string label_check_as_text(const LabelCheck& check, std::size_t top);
std::string label_check_as_page(const LabelCheck& check, const std::string& language);

}  // namespace tagline::core::report
