// Which sentences the teacher labels.
#pragma once

#include "core/distill/distill.hpp"
#include "core/distill/teacher.hpp"

namespace tagline::core::distill {

using Numbers = std::vector<std::uint32_t>;  // of sentences in the pool

// Whole documents from all over the text, so that none of their names is learnt from a neighbour.
Numbers hold_out(const Pool& pool);

// Each distinct sentence that is not held out, nor in any split of the gold.
Numbers candidates_in(const Pool& pool, const Numbers& held_out, const Corpora& corpora);

// Has the teacher label the best sentences, in rounds of a few seconds. Returns them in the text's
// order. After an interruption, those that were labelled rank first, and the rest as they did.
Numbers ask(Teacher& teacher, const Pool& pool, const Numbers& candidates, const Request& request,
            const Context& context);

}  // namespace tagline::core::distill
