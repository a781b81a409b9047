// A view's pattern in a device's memory. With it, one work-item can sum a row of a transposed, a
// symmetric or a COO matrix, so products need no atomics and always give the same bits.
#pragma once

#include "libraries/math/sparse/handle.hpp"
#include "libraries/math/sparse/kernels.hpp"

#include <atomic>

namespace sheaf::math::sparse {

class row_index {
public:
  /// Starts to make the index, unless the handle has it. Adds what the kernel must follow to the
  /// routine's dependencies.
  static const index_header *of(matrix_use &matrix, const view &seen);

  explicit row_index(const sycl::queue &queue);
  /// Every command that uses the index must be complete.
  void free_memory();

private:
  void upload();

  const sycl::context m_context;
  const sycl::device m_device;
  /// The arrays' sizes are not known when a kernel is submitted, so it finds them through this.
  index_header *m_header;
  std::int64_t *m_arrays = nullptr;
  pattern m_pattern;
  std::exception_ptr m_failure;
  sycl::event m_made;
  std::atomic<bool> m_is_settled = false;
};

} // namespace sheaf::math::sparse
