// What is refused before the teacher's time is spent.
#pragma once

#include "core/distill/distill.hpp"
#include "core/distill/teacher.hpp"

namespace tagline::core::distill {

void check_tag_sets(const Teacher& teacher, const std::vector<Subject>& subjects,
                    const Corpora& corpora);
void check_is_text(const Pool& pool, const Names& paths, const std::vector<Subject>& subjects,
                   const Corpora& corpora);

}  // namespace tagline::core::distill
