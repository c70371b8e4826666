#pragma once

#include <span>
#include <string_view>

#include "core/host/hosted_stage.hpp"

namespace tagline::core {

// Replaces the layer `word`, as written, with its normal forms.
void normalise_words(const HostedStage& tokenizer, LayerSet& layers, StageScratch& scratch,
                     const Context& context);

// The normalised words of each text as one sequence. With no tokenizer, texts are split at spaces.
LayerPtr words_of(std::span<const std::string_view> texts, const HostedStage* tokenizer,
                  const Context& context);

// The least that makes a tokenizer begin a new sequence, as found by trying it.
enum class SequenceEnd : std::uint8_t { sentence, line, text };
SequenceEnd sequence_end_of(const HostedStage& tokenizer, const Context& context);

}  // namespace tagline::core
