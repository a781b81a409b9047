// The small kernels that go between the calls of cuSOLVER and cuBLAS. They are launched on the
// stream itself, since a native command cannot submit SYCL kernels.
#pragma once

#include "libraries/math/common/cuda_stream.hpp"

#include <bit>
#include <climits>
#include <cstdint>

namespace sheaf::math::lapack {

/// A matrix for each problem of a batch, in device memory. The kernels read this structure.
struct place {
  /// If there is a table, `first` is an offset from each of its pointers.
  void *const *table = nullptr;
  std::intptr_t first = 0;
  /// Bytes from one row, column and problem to the next.
  std::int64_t step = 0, pitch = 0, stride = 0;

  void *data() const noexcept { return std::bit_cast<void *>(first); }
  int leading() const noexcept { return step == 0 ? 1 : static_cast<int>(pitch / step); }
  place item(std::int64_t index) const noexcept {
    return {table ? table + index : nullptr, first + index * stride, step, pitch, stride};
  }
  place transposed() const noexcept { return {table, first, pitch, step, stride}; }
  /// As one column.
  place diagonal() const noexcept { return {table, first, step + pitch, 0, stride}; }
  place shifted(std::int64_t bytes) const noexcept {
    return {table, first + bytes, step, pitch, stride};
  }
};

/// `element_bytes` is a multiple of 4. The kernels read this structure.
struct extent {
  std::size_t element_bytes;
  std::int64_t rows, columns, count;
};

/// The elements whose row less their column lies in this range.
struct band {
  std::int64_t least = INT_MIN, most = INT_MAX;
};

void copy(cuda_stream &stream, const extent &size, const place &to, const place &from, band = {});
/// From integers of 32 bits, which `size` describes, to ones of 64.
void widen(cuda_stream &stream, const extent &size, const place &to, const place &from);
/// Stores `word` in every four bytes.
void fill(cuda_stream &stream, const extent &size, const place &to, std::uint32_t word);
/// Stores the address of each of `count` matrices.
void list(cuda_stream &stream, std::int64_t count, void **table, const place &matrices);

/// Where a problem's `column` holds a zero, stores its first such row, counted from 1, unless
/// `rows` already has an earlier one. There 0 stands for none.
void find_zeros(cuda_stream &stream, const extent &size, std::size_t real_bytes,
                const place &column, int *rows);

} // namespace sheaf::math::lapack
