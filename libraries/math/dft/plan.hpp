// A transform as a tuned library does it: unscaled, and on interleaved complex numbers.
#pragma once

#include "libraries/math/dft/configuration.hpp"

struct CUstream_st;

namespace sheaf::math::dft {

/// Any thread may run or destroy a plan. It holds no SYCL object.
class plan {
public:
  virtual ~plan() = default;

  /// `input` and `output` point at the elements whose indices are all zero. A real backward
  /// transform destroys its input. `work` and `stream` are for a GPU, where the call only enqueues.
  virtual void run(void *input, void *output, void *work, CUstream_st *stream) = 0;

  std::size_t work_bytes = 0;
};

/// FFTW takes any layout.
std::shared_ptr<plan> make_fftw_plan(const problem &task, unsigned threads);

bool cufft_takes(const layout &data, bool is_real_transform);
std::shared_ptr<plan> make_cufft_plan(const problem &task, const sycl::context &context);

} // namespace sheaf::math::dft
