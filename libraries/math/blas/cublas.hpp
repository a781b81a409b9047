// cuBLAS: the library, its constants, and a stream's handle.
#pragma once

#include "libraries/math/common/cuda_stream.hpp"
#include "libraries/math/common/vendor_library.hpp"

#include <oneapi/mkl/blas/detail/library.hpp>

namespace sheaf::math::blas::cublas {

/// Throws `oneapi::mkl::library_not_found` if there is none.
const vendor_library &library();
/// From CUDA 12 on.
bool counts_in_64_bits();

/// Throws unless `status` is that of success. `function` may be a pattern of names.
void check(int status, const char *function);

/// A cudaDataType.
int data_type(element type);
// Of cublasComputeType_t.
inline constexpr int compute_f32 = 68, compute_f64 = 70, compute_i32 = 72, compute_tf32 = 77;
inline constexpr int default_algorithm = -1;

class handle {
public:
  explicit handle(cuda_stream &stream);

  /// The cublasHandle_t, set up for the next call.
  void *prepare(bool factors_are_on_device, bool allows_tf32) {
    if (factors_are_on_device != m_factors_are_on_device || allows_tf32 != m_allows_tf32)
      change(factors_are_on_device, allows_tf32);
    return m_native;
  }

private:
  void change(bool factors_are_on_device, bool allows_tf32);

  void *m_native = nullptr;
  bool m_factors_are_on_device = false, m_allows_tf32 = false;
};

} // namespace sheaf::math::blas::cublas
