// One direction of a committed descriptor, as up to three steps: a kernel packs the input into
// scratch memory, the library transforms, and a kernel unpacks or scales the result. Usual layouts
// need only the library.
#pragma once

#include "libraries/math/common/call.hpp"
#include "libraries/math/dft/plan.hpp"

namespace sheaf::math::dft {

/// One array, or the real and the imaginary parts.
using arrays = std::span<const operand>;

class transform {
public:
  /// With `packs_all`, the library never sees the program's arrays.
  transform(const problem &task, const sycl::queue &queue, unsigned threads, bool packs_all);

  /// False if these arrays need a transform that packs all.
  bool takes(arrays input, arrays output, bool are_same) const;
  /// `scratch` has `scratch_bytes()`. It may be left empty unless `needs_scratch()`.
  sycl::event run(sycl::queue &queue, arrays input, arrays output, const operand &scratch,
                  const events &dependencies) const;

  std::size_t scratch_bytes() const noexcept;
  bool needs_scratch() const noexcept;
  /// Scratch memory must be aligned to this.
  static constexpr std::size_t alignment = 256;

  const problem task;
  const routine name;

private:
  void check(const char *what, arrays given, const layout &where) const;
  sycl::event run_library(sycl::queue &queue, const operand &input, const operand &output,
                          const operand &scratch, const events &dependencies) const;
  sycl::event repack(sycl::queue &queue, arrays given, const operand &scratch, bool is_input,
                     double scale, const events &dependencies) const;

  const bool m_is_on_cuda;
  bool m_packs_input = false, m_packs_output = false;
  /// What the library does. The offset of a packed side is its place in the scratch memory.
  problem m_inner;
  std::size_t m_packed_bytes = 0;
  std::shared_ptr<plan> m_plan;
};

} // namespace sheaf::math::dft
