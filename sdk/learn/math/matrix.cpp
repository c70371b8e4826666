#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <tagline/error.hpp>
#include <tagline/learn/math/matrix.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {

void require_memory(double bytes, std::string_view purpose, std::string_view remedy) {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes <= installed / 2) return;
  throw Error(fmt::format("{} would take {:.1f} GB, over half of this machine's {:.1f} GB; {}",
                          purpose, bytes / 1e9, installed / 1e9, remedy));
}

void* detail::allocate_rows(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : 64;
  bytes += -bytes % alignment;
  void* rows = std::aligned_alloc(alignment, bytes);
  if (rows == nullptr) throw std::bad_alloc();
  if (alignment == huge_page) madvise(rows, bytes, MADV_HUGEPAGE);
  return rows;
}

void Matrix::add(const Matrix& other, float factor) {
  kernels().add(data(), other.data(), factor, cells_.size());
}

void add(std::span<float> row, std::span<const float> other, float factor) {
  kernels().add(row.data(), other.data(), factor, padded(row.size()));
}

float softmax(std::span<float> row) {
  const Kernels& simd = kernels();
  const std::size_t width = padded(row.size());
  std::fill(row.data() + row.size(), row.data() + width, forbidden);
  const float top = simd.exponentiate(row.data(), row.data(), width);
  return top + std::log(simd.normalise(row.data(), width));
}

}  // namespace tagline::learn
