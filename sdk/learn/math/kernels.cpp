#include "math/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <numbers>
#include <tagline/learn/math/matrix.hpp>
#include <type_traits>

// Rows are short and memory is the bound, so AVX-512 machines run the AVX2 code, and all of them
// train the same bytes. Vectors of no fixed size cannot be kept in arrays. The targets in use are
// the ones named, as each release of Highway adds others.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/kernels.cpp"
#include <hwy/foreach_target.h>
// This comes after it.
#include <hwy/highway.h>

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace tagline::learn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

constexpr hn::CappedTag<float, 8> d;
constexpr size_t lanes = hn::MaxLanes(d);
using Vector = hn::Vec<decltype(d)>;

HWY_INLINE Vector load(const float* at) { return hn::LoadU(d, at); }
HWY_INLINE void store(Vector vector, float* at) { hn::StoreU(vector, d, at); }
HWY_INLINE Vector all(float value) { return hn::Set(d, value); }
HWY_INLINE float max_of(Vector vector) { return hn::GetLane(hn::MaxOfLanes(d, vector)); }

// Half by half. The order of Highway's SumOfLanes, and so its rounding, depends on its version.
template <class Lanes>
HWY_INLINE float sum_of(Lanes vector) {
  if constexpr (hn::MaxLanes(hn::DFromV<Lanes>()) == 1) {
    return hn::GetLane(vector);
  } else {
    const hn::Half<hn::DFromV<Lanes>> half;
    return sum_of(LowerHalf(half, vector) + UpperHalf(half, vector));
  }
}

// Calls work(width), for the usual sets of labels with a constant: the loops over a row are then
// unrolled, and a row stays in registers from one step to the next.
template <size_t Most = 48, class Work>
HWY_INLINE auto with_width(size_t width, const Work& work) {
  if constexpr (Most < 16 || (HWY_TARGET != HWY_AVX2 && HWY_TARGET != HWY_NEON)) {
    return work(width);
  } else {
    if (width == Most) return work(std::integral_constant<size_t, Most>());
    return with_width < Most == 48 ? 24 : Most - 8 > (width, work);
  }
}

// Calls block(n, column) to cover a row in blocks of n vectors. As n is a constant, a block's
// running results stay in registers.
template <size_t MaxVectors = 6, size_t Width, class Block>
  requires(Width <= MaxVectors * lanes)
HWY_INLINE void in_blocks(std::integral_constant<size_t, Width> /*width*/, const Block& block) {
  block(std::integral_constant<size_t, Width / lanes>(), 0);
}
template <size_t MaxVectors = 6, class Block>
HWY_INLINE void in_blocks(size_t width, const Block& block, size_t column = 0) {
  for (; column + MaxVectors * lanes <= width; column += MaxVectors * lanes) {
    block(std::integral_constant<size_t, MaxVectors>(), column);
  }
  if constexpr (MaxVectors > 1) {
    if (column < width) in_blocks<MaxVectors - 1>(width, block, column);
  }
}

void add(float* out, const float* in, float factor, size_t width) {
  for (size_t y = 0; y < width; y += lanes) {
    store(hn::MulAdd(all(factor), load(in + y), load(out + y)), out + y);
  }
}

HWY_INLINE void multiply(float* out, const float* a, const float* b, float factor, size_t width) {
  for (size_t y = 0; y < width; y += lanes) {
    store(hn::Min(load(a + y) * load(b + y) * all(factor), all(1e30F)), out + y);
  }
}

HWY_INLINE float normalise(float* row, size_t width) {
  Vector sums = all(0);
  for (size_t y = 0; y < width; y += lanes) sums = sums + load(row + y);
  const float sum = sum_of(sums);
  const Vector inverse = all(1 / HWY_MAX(sum, std::numeric_limits<float>::min()));
  for (size_t y = 0; y < width; y += lanes) store(load(row + y) * inverse, row + y);
  return sum;
}

// exp(x) = 2^n * exp(r) for x = n ln 2 + r, where |r| <= ln 2 / 2 and six terms of Taylor's series
// are exact to a float's precision. Half the work of Highway's Exp, as x lies between -80 and 0.
HWY_INLINE Vector exp_of(Vector x) {
  const auto n = hn::NearestInt(x * all(std::numbers::log2e_v<float>));
  const Vector r = hn::NegMulAdd(hn::ConvertTo(d, n), all(std::numbers::ln2_v<float>), x);
  Vector series = all(1.0F / 720);
  for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
    series = hn::MulAdd(series, r, all(coefficient));
  }
  const hn::RebindToSigned<decltype(d)> bits;
  return hn::BitCast(d, hn::BitCast(bits, series) + hn::ShiftLeft<23>(n));
}

HWY_INLINE float exponentiate(float* out, const float* in, size_t width) {
  // The product of two results is still a normal float, so a path that is merely very unlikely
  // survives until it turns out to be the only one.
  constexpr float floor = -40;
  Vector tops = all(forbidden);
  for (size_t y = 0; y < width; y += lanes) tops = hn::Max(tops, load(in + y));
  const float top = max_of(tops);
  for (size_t y = 0; y < width; y += lanes) {
    const Vector score = load(in + y);
    const Vector power = exp_of(hn::Max(score - all(top), all(floor)));
    store(hn::IfThenElseZero(score > all(forbidden / 2), power), out + y);
  }
  return top;
}

// A bit for each of up to 64 places, from `first` on, that passes the test.
template <class Test>
HWY_INLINE std::uint64_t places_that(size_t first, size_t width, const Test& test) {
  std::uint64_t places = 0;
  for (size_t y = first; y < HWY_MIN(first + 64, width); y += lanes) {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(d, test(y), bits.data());
    places |= std::uint64_t{bits[0]} << (y - first);
  }
  return places;
}

// 0 if none does, as with NaNs.
template <class Test>
HWY_INLINE std::uint32_t first_place_that(size_t width, const Test& test) {
  for (size_t first = 0; first < width; first += 64) {
    const std::uint64_t places = places_that(first, width, test);
    if (places != 0) return static_cast<std::uint32_t>(first + std::countr_zero(places));
  }
  return 0;
}

HWY_INLINE std::uint32_t best_sum(const float* a, const float* b, size_t width) {
  Vector tops = load(a) + load(b);
  for (size_t y = lanes; y < width; y += lanes) tops = hn::Max(tops, load(a + y) + load(b + y));
  tops = hn::MaxOfLanes(d, tops);
  return first_place_that(width,
                          [&](size_t y) HWY_ATTR { return load(a + y) + load(b + y) == tops; });
}

void add_each(const Addition* additions, size_t count, size_t width) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    for (const auto [out, in, factor] : std::span(additions, count)) {
      for (size_t y = column; y < column + n * lanes; y += lanes) {
        const Vector term =
            all(factor) * load(in + y) + all(quantum_rounder) - all(quantum_rounder);
        store(load(out + y) + term, out + y);
      }
    }
  });
}

void add_each_of_bytes(const ByteAddition* additions, size_t count, size_t width) {
  const hn::RebindToSigned<decltype(d)> whole;
  const hn::Rebind<std::int8_t, decltype(d)> bytes;
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    for (const auto [out, in, value] : std::span(additions, count)) {
      const Vector factor = all(value * step_after(in, width));
      for (size_t y = column; y < column + n * lanes; y += lanes) {
        const Vector multiples = hn::ConvertTo(d, hn::PromoteTo(whole, hn::LoadU(bytes, in + y)));
        store(load(out + y) + (factor * multiples + all(quantum_rounder) - all(quantum_rounder)),
              out + y);
      }
    }
  });
}

void gather(float* out, const float* rows, const std::uint32_t* ids, const float* values,
            size_t count, size_t width) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    Vector sums[n()];
    for (size_t v = 0; v < n; ++v) sums[v] = load(out + column + v * lanes);
    for (size_t i = 0; i < count; ++i) {
      const float* row = rows + ids[i] * width + column;
      const Vector value = all(values != nullptr ? values[i] : 1);
      for (size_t v = 0; v < n; ++v) sums[v] = hn::MulAdd(value, load(row + v * lanes), sums[v]);
    }
    for (size_t v = 0; v < n; ++v) store(sums[v], out + column + v * lanes);
  });
}

void gather_each(float* out, const float* rows, const std::uint32_t* ids, size_t step, size_t count,
                 size_t length, size_t width) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    for (size_t t = 0; t < length; ++t) {
      float* own = out + t * width + column;
      Vector sums[n()];
      for (size_t v = 0; v < n; ++v) sums[v] = load(own + v * lanes);
      for (size_t i = 0; i < count; ++i) {
        const float* row = rows + ids[i * step + t] * width + column;
        for (size_t v = 0; v < n; ++v) sums[v] = sums[v] + load(row + v * lanes);
      }
      for (size_t v = 0; v < n; ++v) store(sums[v], own + v * lanes);
    }
  });
}

void scatter(const float* in, float* rows, const std::uint32_t* ids, const float* values,
             size_t count, size_t width) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    Vector terms[n()];
    for (size_t v = 0; v < n; ++v) terms[v] = load(in + column + v * lanes);
    for (size_t i = 0; i < count; ++i) {
      float* row = rows + ids[i] * width + column;
      const Vector value = all(values != nullptr ? values[i] : 1);
      for (size_t v = 0; v < n; ++v) {
        store(hn::MulAdd(value, terms[v], load(row + v * lanes)), row + v * lanes);
      }
    }
  });
}

// out = the fold of step(scalars[i * gap], rows[i], so far) over i = pick(0) ... pick(count - 1).
// Even and odd rows are folded apart and then joined, which halves the chain of dependent
// instructions.
template <class Step, class Join, class Pick = std::identity>
HWY_INLINE void fold_rows(float* out, const float* rows, const float* scalars, size_t gap,
                          size_t count, auto width, float nothing, Step step, Join join,
                          Pick pick = {}) {
  in_blocks(width, [&](auto n, size_t column) __attribute__((always_inline)) HWY_ATTR {
    Vector even[n()];
    Vector odd[n()];
    const auto take = [&](Vector* results, size_t place) HWY_ATTR {
      const size_t i = pick(place);
      const float* row = rows + i * width + column;
      const Vector scalar = all(scalars[i * gap]);
      for (size_t v = 0; v < n; ++v) results[v] = step(scalar, load(row + v * lanes), results[v]);
    };
    for (size_t v = 0; v < n; ++v) even[v] = odd[v] = all(nothing);
    for (size_t i = 0; i + 1 < count; i += 2) {
      take(even, i);
      take(odd, i + 1);
    }
    if (count % 2 == 1) take(even, count - 1);
    for (size_t v = 0; v < n; ++v) store(join(even[v], odd[v]), out + column + v * lanes);
  });
}

HWY_INLINE void sum_product(float* out, const float* rows, const float* factors, size_t step,
                            size_t count, auto width) {
  fold_rows(
      out, rows, factors, step, count, width, 0,
      [](Vector factor, Vector row, Vector sum) HWY_ATTR { return hn::MulAdd(factor, row, sum); },
      [](Vector a, Vector b) HWY_ATTR { return a + b; });
}

// Lists the labels that are not too far behind the one whose score is `top`, and counts them.
HWY_INLINE size_t find_contenders(const float* scores, float top, const Shortcut& shortcut,
                                  size_t width) {
  const std::uint32_t leader =
      first_place_that(width, [&](size_t x) HWY_ATTR { return load(scores + x) == all(top); });
  const float* gains = shortcut.gains + leader * width;
  size_t count = 0;
  for (size_t first = 0; first < width; first += 64) {
    std::uint64_t may_win = places_that(first, width, [&](size_t x) HWY_ATTR {
      return load(scores + x) + load(gains + x) >= all(top);
    });
    for (; may_win != 0; may_win &= may_win - 1) {
      shortcut.contenders[count++] = first + std::countr_zero(may_win);
    }
  }
  return count;
}

// Each row is lowered by the maximum of the one before, which is known long before it is needed.
HWY_INLINE bool best_scores_of(float* best, const float* emissions, const float* transitions,
                               size_t step, size_t length, size_t labels, auto width,
                               Shortcut shortcut) {
  const auto extend = [&](const float* from, size_t count, auto pick) HWY_ATTR {
    fold_rows(
        best, transitions, from, 1, count, width, forbidden,
        [](Vector score, Vector row, Vector most) HWY_ATTR { return hn::Max(score + row, most); },
        [](Vector a, Vector b) HWY_ATTR { return hn::Max(a, b); }, pick);
  };
  float top = 0;
  for (size_t t = 0; t < length; ++t, best += width, emissions += width, transitions += step) {
    if (t == 0) {
      std::fill_n(best, size_t{width}, 0.0F);
    } else if (shortcut.gains == nullptr) {
      extend(best - width, labels, std::identity());
    } else {
      extend(best - width, find_contenders(best - width, top, shortcut, width),
             [&](size_t place) { return shortcut.contenders[place]; });
    }
    Vector tops = all(forbidden);
    for (size_t y = 0; y < width; y += lanes) {
      const Vector score = load(best + y) - all(top) + load(emissions + y);
      store(score, best + y);
      tops = hn::Max(tops, score);
    }
    top = max_of(tops);
    if (!is_possible(top)) return false;
  }
  return true;
}

bool best_scores(float* best, const float* emissions, const float* transitions, size_t step,
                 size_t length, size_t labels, size_t any_width, Shortcut shortcut) {
  return with_width(any_width, [&](auto width) HWY_ATTR {
    return best_scores_of(best, emissions, transitions, step, length, labels, width, shortcut);
  });
}

void trace_back(std::uint32_t* path, const float* best, const float* columns, size_t past,
                size_t labels, size_t any_width) {
  with_width(any_width, [&](auto width) HWY_ATTR {
    for (std::uint32_t next = path[past]; past-- > 0; path[past] = next) {
      next = best_sum(best + past * width, columns + next * width, width);
      if (next >= labels) [[unlikely]]
        next = 0;
    }
  });
}

bool forward(float* alpha, float* scales, const float* emissions, const float* transitions,
             size_t step, size_t length, size_t labels, size_t any_width) {
  return with_width(any_width, [&](auto width) HWY_ATTR {
    std::copy_n(emissions, size_t{width}, alpha);
    for (size_t t = 0; t < length; ++t, alpha += width) {
      if (t > 0) {
        sum_product(alpha, transitions + t * step, alpha - width, 1, labels, width);
        multiply(alpha, alpha, emissions + t * width, 1, width);
      }
      scales[t] = normalise(alpha, width);
      if (!std::isnormal(scales[t])) return false;
    }
    return true;
  });
}

void backward(float* beta, float* onward, const float* scales, const float* emissions,
              const float* columns, size_t length, size_t labels, size_t any_width) {
  with_width(any_width, [&](auto width) HWY_ATTR {
    for (size_t t = length - 1, at = t * width; t > 0; --t, at -= width) {
      multiply(onward + at, emissions + at, beta + at, 1 / scales[t], width);
      sum_product(beta + at - width, columns, onward + at, 1, labels, width);
    }
  });
}

void exponentiate_each(float* out, float* tops, const float* in, size_t count, size_t any_width) {
  with_width(any_width, [&](auto width) HWY_ATTR {
    for (size_t i = 0; i < count; ++i)
      tops[i] = exponentiate(out + i * width, in + i * width, width);
  });
}

void dot_each(float* out, const float* rows, const float* in, size_t count, size_t width) {
  for (size_t i = 0; i < count; ++i, rows += width) {
    Vector sums = all(0);
    for (size_t y = 0; y < width; y += lanes) sums = hn::MulAdd(load(rows + y), load(in + y), sums);
    out[i] = sum_of(sums);
  }
}

// Each vector of b that is loaded serves `Rows` rows, whose sums stay in registers.
template <size_t Rows>
HWY_INLINE void add_product_rows(float* out, Strided a, const float* b, size_t inner,
                                 size_t width) {
  in_blocks<3>(width, [&](auto n, size_t column) HWY_ATTR {
    Vector sums[Rows][n()];
    for (size_t i = 0; i < Rows; ++i) {
      for (size_t v = 0; v < n; ++v) sums[i][v] = load(out + i * width + column + v * lanes);
    }
    for (size_t k = 0; k < inner; ++k) {
      for (size_t i = 0; i < Rows; ++i) {
        const Vector factor = all(a.at[i * a.row_step + k * a.column_step]);
        for (size_t v = 0; v < n; ++v) {
          sums[i][v] = hn::MulAdd(factor, load(b + k * width + column + v * lanes), sums[i][v]);
        }
      }
    }
    for (size_t i = 0; i < Rows; ++i) {
      for (size_t v = 0; v < n; ++v) store(sums[i][v], out + i * width + column + v * lanes);
    }
  });
}

void add_product(float* out, Strided a, const float* b, size_t count, size_t inner, size_t width) {
  constexpr size_t rows = 4;
  for (; count >= rows; count -= rows, out += rows * width, a.at += rows * a.row_step) {
    add_product_rows<rows>(out, a, b, inner, width);
  }
  for (; count > 0; --count, out += width, a.at += a.row_step) {
    add_product_rows<1>(out, a, b, inner, width);
  }
}

float maximum(const float* scores, size_t count) {
  Vector tops = all(forbidden);
  size_t y = 0;
  for (; y + lanes <= count; y += lanes) tops = hn::Max(tops, load(scores + y));
  float top = max_of(tops);
  for (; y < count; ++y) top = HWY_MAX(top, scores[y]);
  return top;
}

size_t find_at_least(std::uint32_t* places, const float* scores, float floor, size_t count) {
  size_t found = 0;
  for (size_t first = 0; first < count; first += lanes) {
    if (first + lanes <= count && hn::AllFalse(d, load(scores + first) >= all(floor))) continue;
    for (size_t y = first; y < HWY_MIN(first + lanes, count); ++y) {
      places[found] = static_cast<std::uint32_t>(y);
      found += scores[y] >= floor ? 1 : 0;
    }
  }
  return found;
}

}  // namespace

const Kernels* kernel_table() {
  static constexpr Kernels table{add,         multiply,    normalise,         exponentiate,
                                 best_sum,    add_each,    add_each_of_bytes, gather,
                                 gather_each, scatter,     sum_product,       best_scores,
                                 trace_back,  forward,     backward,          exponentiate_each,
                                 dot_each,    add_product, maximum,           find_at_least};
  return &table;
}

}  // namespace tagline::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagline::learn {

HWY_EXPORT(kernel_table);

const Kernels& kernels() { return *HWY_DYNAMIC_DISPATCH(kernel_table)(); }

}  // namespace tagline::learn
#endif
