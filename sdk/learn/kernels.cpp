#include "kernels.hpp"

#include <limits>
#include <numbers>
#include <tagline/learn/matrix.hpp>
#include <tagline/learn/weight_table.hpp>
#include <type_traits>

// Rows are short and memory is the bound, so AVX-512 machines run the AVX2 code, and all of them
// train the same bytes. Vectors of no fixed size cannot be kept in arrays.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>
// This comes after it.
#include <hwy/highway.h>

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
HWY_INLINE float sum_of(Vector vector) { return hn::GetLane(hn::SumOfLanes(d, vector)); }
HWY_INLINE float max_of(Vector vector) { return hn::GetLane(hn::MaxOfLanes(d, vector)); }

// Calls block(n, column) to cover a row in blocks of n vectors. As n is a constant, a block's
// running results stay in registers.
template <size_t Most = 6, class Block>
HWY_INLINE void in_blocks(size_t width, const Block& block, size_t column = 0) {
  for (; column + Most * lanes <= width; column += Most * lanes) {
    block(std::integral_constant<size_t, Most>(), column);
  }
  if constexpr (Most > 1) {
    if (column < width) in_blocks<Most - 1>(width, block, column);
  }
}

void add(float* out, const float* in, float factor, size_t width) {
  for (size_t y = 0; y < width; y += lanes) {
    store(hn::MulAdd(all(factor), load(in + y), load(out + y)), out + y);
  }
}

void multiply(float* out, const float* a, const float* b, float factor, size_t width) {
  for (size_t y = 0; y < width; y += lanes) {
    store(hn::Min(load(a + y) * load(b + y) * all(factor), all(1e30F)), out + y);
  }
}

float normalise(float* row, size_t width) {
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

float exponentiate(float* out, const float* in, size_t width) {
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

std::uint32_t best_sum(const float* a, const float* b, size_t width) {
  Vector tops = load(a) + load(b);
  Vector places = hn::Iota(d, 0);
  for (size_t y = lanes; y < width; y += lanes) {
    const Vector sums = load(a + y) + load(b + y);
    places = hn::IfThenElse(sums > tops, hn::Iota(d, 0) + all(static_cast<float>(y)), places);
    tops = hn::Max(tops, sums);
  }
  places = hn::IfThenElse(tops < hn::MaxOfLanes(d, tops), all(-forbidden), places);
  return static_cast<std::uint32_t>(hn::GetLane(hn::MinOfLanes(d, places)));
}

void add_each(const Addition* additions, size_t count, size_t width) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    for (const auto [out, in, factor] : std::span(additions, count)) {
      for (size_t y = column; y < column + n * lanes; y += lanes) {
        const Vector term = all(factor) * load(in + y) + all(grain_rounder) - all(grain_rounder);
        store(load(out + y) + term, out + y);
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

// out = the fold over i of step(scalars[i * gap], rows[i], so far). Even and odd rows are folded
// apart and then joined, which halves the chain of dependent instructions.
template <class Step, class Join>
HWY_INLINE void fold_rows(float* out, const float* rows, const float* scalars, size_t gap,
                          size_t count, size_t width, float nothing, Step step, Join join) {
  in_blocks(width, [&](auto n, size_t column) HWY_ATTR {
    Vector even[n()];
    Vector odd[n()];
    const auto take = [&](Vector* results, size_t i) HWY_ATTR {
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

void sum_product(float* out, const float* rows, const float* factors, size_t step, size_t count,
                 size_t width) {
  fold_rows(
      out, rows, factors, step, count, width, 0,
      [](Vector factor, Vector row, Vector sum) HWY_ATTR { return hn::MulAdd(factor, row, sum); },
      [](Vector a, Vector b) HWY_ATTR { return a + b; });
}

// Each row is lowered by the maximum of the one before, which is known long before it is needed.
bool best_scores(float* best, const float* emissions, const float* transitions, size_t step,
                 size_t length, size_t labels, size_t width) {
  float top = 0;
  for (size_t t = 0; t < length; ++t, best += width, emissions += width, transitions += step) {
    fold_rows(
        best, transitions, t == 0 ? best : best - width, 1, t == 0 ? 0 : labels, width,
        t == 0 ? 0 : forbidden,
        [](Vector score, Vector row, Vector most) HWY_ATTR { return hn::Max(score + row, most); },
        [](Vector a, Vector b) HWY_ATTR { return hn::Max(a, b); });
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

void dot_each(float* out, const float* rows, const float* in, size_t count, size_t width) {
  for (size_t i = 0; i < count; ++i, rows += width) {
    Vector sums = all(0);
    for (size_t y = 0; y < width; y += lanes) sums = hn::MulAdd(load(rows + y), load(in + y), sums);
    out[i] = sum_of(sums);
  }
}

}  // namespace

const Kernels* kernel_table() {
  static constexpr Kernels table{add,    multiply, normalise,   exponentiate, best_sum, add_each,
                                 gather, scatter,  sum_product, best_scores,  dot_each};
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
