// The sizes at which input is split or refused. docs/reference/formats.md repeats them.
#pragma once

#include <cstddef>

namespace tagline::core::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

// Input past one of these is refused.
inline constexpr std::size_t line_bytes = 64 * mebibyte;
inline constexpr std::size_t sentence_tokens = 2'000'000;
inline constexpr std::size_t sentence_bytes = 256 * mebibyte;
inline constexpr std::size_t json_depth = 100;

// A document past one of these is split, and goes on as a new one.
inline constexpr std::size_t unmarked_document_sentences = 32;
inline constexpr std::size_t document_lines = 100'000;
inline constexpr std::size_t document_bytes = 16 * mebibyte;
inline constexpr std::size_t raw_document_bytes = mebibyte;

// Redaction hides a name throughout this much of a file of plain text, in tokens of five bytes.
inline constexpr std::size_t redacted_text_tokens = 1'000'000;

// An array of records may be one line of any length, so it is read in pieces.
inline constexpr std::size_t json_piece_bytes = mebibyte / 16;

}  // namespace tagline::core::limits
