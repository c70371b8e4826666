#pragma once

#include <functional>
#include <optional>
#include <tagline/host.hpp>

namespace tagline::word_vectors {

using TakeVector = std::function<void(std::string_view word, std::span<const float> vector)>;

// Reads the text format of word2vec, GloVe and fastText: a word and its numbers on each line,
// perhaps below a header with the counts of both. It also reads word2vec's binary format. It gives
// at least one vector, all of one size.
void read_vectors(const Path& file, const Host& host, std::optional<int> max_words,
                  const TakeVector& take);
// The same for the table of pieces of a pretrained encoder.
void read_encoder(const std::string& model, std::size_t dimensions, const Host& host,
                  std::optional<int> max_words, const TakeVector& take);

}  // namespace tagline::word_vectors
