// One sequence's features, as a step of training reads and scores them.
#include <algorithm>
#include <cstring>
#include <tagline/learn/features/examples.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {

void RowLists::add_sums(Indices lists, const Matrix& matrix, float* out) const {
  constexpr std::size_t lookahead = 128;
  const Kernels& simd = kernels();
  const std::size_t width = matrix.stride();
  std::size_t fetched = starts[lists.first()];
  for (const auto list : lists) {
    for (std::size_t first = starts[list]; first < starts[list + 1]; first += lookahead) {
      const std::size_t count = std::min(lookahead, starts[list + 1] - first);
      for (const auto past = std::min(first + count + lookahead, rows.size()); fetched < past;) {
        prefetch_row(matrix.data(rows[fetched++]), width);
      }
      simd.gather(out, matrix.data(), &rows[first], values.empty() ? nullptr : &values[first],
                  count, width);
    }
    out += width;
  }
}

void Instance::score(const Matrix& weights, Scores& out) const {
  const auto length = static_cast<std::uint32_t>(observations.size());
  out.transitions = &weights;
  out.emissions.reset(length, weights.columns());
  observations.add_sums({0, length}, weights, out.emissions.data());
  add_scores_of_vectors(weights, out.emissions);

  const std::size_t block = pair_rows(weights.columns());
  out.pairs.reset(pairs.size() * block, weights.columns());
  for (std::size_t t = 0; t < pairs.size(); ++t) {
    for (std::size_t i = pairs.starts[t]; i < pairs.starts[t + 1]; ++i) {
      kernels().add(out.pairs.data(t * block), weights.data(pairs.rows[i]), pairs.value(i),
                    block * weights.stride());
    }
  }
}

void Instance::add_scores_of_vectors(const Matrix& weights, Matrix& emissions) const {
  for (const auto& [rows, first, count, numbers] : blocks) {
    kernels().add_product(emissions.data(first), {numbers, rows.size(), 1}, weights.data(rows[0]),
                          count, rows.size(), weights.stride());
  }
}

void Examples::read(Indices units, Instance& out) const {
  RowLists& all = out.observations;
  const std::span<const std::size_t> starts = std::span(units_.starts).subspan(units.first());
  const std::size_t first_bundle = rows();
  const std::size_t* const bundle_starts = bundles_.starts.data();
  std::size_t total = 0;
  for (const auto row :
       std::span(units_.rows).subspan(starts[0], starts[units.size()] - starts[0])) {
    if (row < first_bundle) {
      ++total;
      continue;
    }
    const std::size_t* bundle = bundle_starts + (row - first_bundle);
    __builtin_prefetch(bundles_.rows.data() + bundle[0]);
    total += bundle[1] - bundle[0];
  }

  // Spells out the bundles. Moving a fixed size is faster than the exact one.
  all.starts.resize(units.size() + 1);
  const auto expand = [&](const auto* own, const auto* of_bundles, auto& items) {
    items.resize(total + bundle_step);
    auto* next = items.data();
    for (std::size_t t = 0, i = starts[0]; t < units.size();
         all.starts[++t] = next - items.data()) {
      for (const std::size_t past = starts[t + 1]; i < past; ++i) {
        if (units_.rows[i] < first_bundle) {
          *next++ = own[i];
          continue;
        }
        const std::size_t* bundle = bundle_starts + (units_.rows[i] - first_bundle);
        const std::size_t size = bundle[1] - bundle[0];
        for (std::size_t j = 0; j < size; j += bundle_step)
          std::memcpy(next + j, of_bundles + bundle[0] + j, bundle_step * sizeof *next);
        next += size;
      }
    }
    items.resize(total);
  };
  expand(units_.rows.data(), bundles_.rows.data(), all.rows);
  all.values.clear();
  if (!units_.values.empty()) expand(units_.values.data(), bundles_.values.data(), all.values);
  read_pairs(units, out.pairs);
  read_vectors(units, out);
}

void Examples::prefetch(Indices units) const {
  constexpr std::size_t per_line = 16;
  for (auto i = units_.starts[units.first()]; i < units_.starts[units.past()]; i += per_line)
    __builtin_prefetch(&units_.rows[i]);
}

void Examples::read_vectors(Indices units, Instance& out) const {
  out.blocks.clear();
  out.vectors.resize(dense_layers_.size());
  if (dense_layers_.empty() || units.empty()) return;
  // A part of a sequence sees its neighbours too.
  const std::span starts(view().raw().sequence_starts, view().sequences().size() + 1);
  const auto after = std::ranges::upper_bound(starts, units.first());
  const auto [least, most] = std::ranges::minmax_element(vector_rows_, {}, &VectorRows::offset);
  const auto within = [&](std::int64_t unit) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(unit, *(after - 1), *after));
  };
  const auto seen_at = [&](int first, int last) {
    return Indices(within(std::int64_t{units.first()} + first),
                   within(std::int64_t{units.past()} + last));
  };
  const Indices reach = seen_at(least->offset, most->offset);
  for (std::size_t i = 0; i < dense_layers_.size(); ++i) {
    out.vectors[i].clear();
    for (const auto unit : reach) {
      const std::span<const float> vector = dense_layers_[i].vector(unit);
      out.vectors[i].insert(out.vectors[i].end(), vector.begin(), vector.end());
    }
  }
  for (const auto& [layer, offset, rows] : vector_rows_) {
    const Indices seen = seen_at(offset, offset);
    if (seen.empty()) continue;
    const auto first = std::int64_t{seen.first()} - offset - units.first();
    out.blocks.push_back({rows, static_cast<std::size_t>(first), seen.size(),
                          &out.vectors[layer][(seen.first() - reach.first()) * rows.size()]});
  }
}

void Examples::read_pairs(Indices units, RowLists& out) const {
  out.clear();
  if (pairs_.size() == 0) return;
  for (const auto unit : units) {
    for (std::size_t i = pairs_.starts[unit]; i < pairs_.starts[unit + 1]; ++i) {
      out.add(pairs_.rows[i], pairs_.value(i));
    }
    out.end_list();
  }
}

}  // namespace tagline::learn
