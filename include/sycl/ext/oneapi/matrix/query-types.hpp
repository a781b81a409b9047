// What a device says of its joint matrices at run time.
#pragma once

#include <sycl/detail/library.hpp>

#include <cstddef>
#include <vector>

namespace sycl::ext::oneapi::experimental {
namespace matrix {

enum class matrix_type {
  bf16,
  fp16,
  tf32,
  fp32,
  fp64,
  sint8,
  sint16,
  sint32,
  sint64,
  uint8,
  uint16,
  uint32,
  uint64
};

/// Each size is either exact, or zero with a limit in its `max_` twin.
struct combination {
  std::size_t max_msize, max_nsize, max_ksize, msize, nsize, ksize;
  matrix_type atype, btype, ctype, dtype;
};

} // namespace matrix

namespace info::device {
struct SHEAF_EXPORT matrix_combinations {
  using return_type = std::vector<matrix::combination>;
};
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental
