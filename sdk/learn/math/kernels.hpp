// The vectorised loops, compiled for several instruction sets. Every `width` is a multiple of 8,
// and `rows` are `width` floats apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tagline::learn {

// out += factor * in
struct Addition {
  float* out;
  const float* in;
  float factor;
};

// Likewise for a row of bytes, which are multiples of the float that follows them.
struct ByteAddition {
  float* out;
  const std::int8_t* in;
  float factor;
};
inline float step_after(const std::int8_t* multiples, std::size_t width) {
  float step = 0;
  std::memcpy(&step, multiples + width, sizeof step);
  return step;
}

// Lets Viterbi skip the labels that are too far behind to lie on the best path to any next label.
struct Shortcut {
  // gains[l][x] is at least transitions[x][y] - transitions[l][y], for every y. Null for none.
  const float* gains = nullptr;
  std::uint32_t* contenders = nullptr;  // room for a row of labels
};

// A matrix, or its transpose: the number at [i][k] is at[i * row_step + k * column_step].
struct Strided {
  const float* at;
  std::size_t row_step;
  std::size_t column_step;
};

struct Kernels {
  // out += factor * in
  void (*add)(float* out, const float* in, float factor, std::size_t width);
  // out = factor * a * b, but never so large as to overflow in a later product
  void (*multiply)(float* out, const float* a, const float* b, float factor, std::size_t width);
  // Divides a row by its sum, and returns that.
  float (*normalise)(float* row, std::size_t width);
  // out = exp(in - max(in)); returns max(in). A forbidden score gives 0, and no other does.
  float (*exponentiate)(float* out, const float* in, std::size_t width);
  // The first place at which a + b is greatest
  std::uint32_t (*best_sum)(const float* a, const float* b, std::size_t width);

  // Makes each of the additions, with its terms rounded to the quantum
  void (*add_each)(const Addition* additions, std::size_t count, std::size_t width);
  void (*add_each_of_bytes)(const ByteAddition* additions, std::size_t count, std::size_t width);
  // out += sum over i of values[i] * rows[ids[i]]. Null `values` are all 1.
  void (*gather)(float* out, const float* rows, const std::uint32_t* ids, const float* values,
                 std::size_t count, std::size_t width);
  // out[t] += sum over i of rows[ids[i * step + t]], for `length` rows of out
  void (*gather_each)(float* out, const float* rows, const std::uint32_t* ids, std::size_t step,
                      std::size_t count, std::size_t length, std::size_t width);
  // rows[ids[i]] += values[i] * in, where null `values` are all 1 too
  void (*scatter)(const float* in, float* rows, const std::uint32_t* ids, const float* values,
                  std::size_t count, std::size_t width);
  // out = sum over i of factors[i * step] * rows[i]
  void (*sum_product)(float* out, const float* rows, const float* factors, std::size_t step,
                      std::size_t count, std::size_t width);
  // best[t][y] = emissions[t][y] + max over x of (best[t-1][x] + transitions[x][y]), each row less
  // some constant. The transitions of each position lie `step` floats after those of the one
  // before. False if every path is forbidden.
  bool (*best_scores)(float* best, const float* emissions, const float* transitions,
                      std::size_t step, std::size_t length, std::size_t labels, std::size_t width,
                      Shortcut shortcut);
  // path[t] = best_sum(best[t], columns[path[t + 1]]), from before `past` down to 0
  void (*trace_back)(std::uint32_t* path, const float* best, const float* columns, std::size_t past,
                     std::size_t labels, std::size_t width);
  // The two passes of Lattice, on exponentials. `forward` is false if a scale is not a normal
  // number. `backward` is given beta's last row, and transitions that are transposed and shared.
  bool (*forward)(float* alpha, float* scales, const float* emissions, const float* transitions,
                  std::size_t step, std::size_t length, std::size_t labels, std::size_t width);
  void (*backward)(float* beta, float* onward, const float* scales, const float* emissions,
                   const float* columns, std::size_t length, std::size_t labels, std::size_t width);
  // tops[i] = exponentiate(out[i], in[i])
  void (*exponentiate_each)(float* out, float* tops, const float* in, std::size_t count,
                            std::size_t width);
  // out[i] = rows[i] . in
  void (*dot_each)(float* out, const float* rows, const float* in, std::size_t count,
                   std::size_t width);
  // out[i] += sum over k of a[i][k] * b[k], for `count` rows of out and `inner` rows of b. Each sum
  // is taken in the order of k, so it does not depend on the other rows.
  void (*add_product)(float* out, Strided a, const float* b, std::size_t count, std::size_t inner,
                      std::size_t width);

  // These two take any number of scores. The greatest, but at least `forbidden`
  float (*maximum)(const float* scores, std::size_t count);
  // Writes the places of those that are at least `floor`, and returns how many there are
  std::size_t (*find_at_least)(std::uint32_t* places, const float* scores, float floor,
                               std::size_t count);
};

// The best that this processor has.
const Kernels& kernels();

inline void prefetch_row(const float* row, std::size_t width) {
  constexpr std::size_t cache_line = 16;
  for (std::size_t at = 0; at < width; at += cache_line) __builtin_prefetch(row + at);
  __builtin_prefetch(row + width - 1);
}

}  // namespace tagline::learn
