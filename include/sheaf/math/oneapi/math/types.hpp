// Gives oneapi::math all that oneapi::mkl has. It is no alias, so that programs can reopen it.
#pragma once

#include <oneapi/mkl/types.hpp>

namespace oneapi::math {

using namespace ::oneapi::mkl;

// clang-format off
enum class backend {
  mklcpu, mklgpu, cublas, cufft, curand, cusolver, cusparse, rocblas, rocfft, rocrand, rocsolver,
  rocsparse, netlib, armpl, generic, portfft, unsupported
};
// clang-format on

/// Stands for its queue, whose device alone decides which library runs.
template <backend Backend> class backend_selector {
public:
  explicit backend_selector(sycl::queue queue) : m_queue(std::move(queue)) {}

  sycl::queue &get_queue() const { return m_queue; }
  operator sycl::queue &() const { return m_queue; }

private:
  mutable sycl::queue m_queue;
};

} // namespace oneapi::math
