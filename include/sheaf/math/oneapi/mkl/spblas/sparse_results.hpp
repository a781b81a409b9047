// Intel's interface for the routines whose result is a sparse matrix of unknown size.
#pragma once

#include <oneapi/mkl/spblas/handles.hpp>

namespace oneapi::mkl::sparse {

inline void init_matmat_descr(matmat_descr_t *descriptor) { detail::create(descriptor); }
inline void release_matmat_descr(matmat_descr_t *descriptor) { detail::release(descriptor); }

inline void set_matmat_data(matmat_descr_t descriptor, matrix_view_descr, transpose op_a,
                            matrix_view_descr, transpose op_b, matrix_view_descr) {
  detail::operations_of(descriptor) = {op_a, op_b};
}

inline void get_matmat_data(matmat_descr_t descriptor, matrix_view_descr &view_a, transpose &op_a,
                            matrix_view_descr &view_b, transpose &op_b, matrix_view_descr &view_c) {
  op_a = detail::operations_of(descriptor)[0];
  op_b = detail::operations_of(descriptor)[1];
  view_a = view_b = view_c = matrix_view_descr::general;
}

inline sycl::event matmat(sycl::queue &queue, matrix_handle_t a, matrix_handle_t b,
                          matrix_handle_t c, matmat_request request, matmat_descr_t descriptor,
                          std::int64_t *size, void *, const detail::events &dependencies) {
  return detail::multiply_sparse(queue, a, b, c, request, descriptor, size, dependencies);
}

inline void matmat(sycl::queue &queue, matrix_handle_t a, matrix_handle_t b, matrix_handle_t c,
                   matmat_request request, matmat_descr_t descriptor,
                   sycl::buffer<std::int64_t> *size, sycl::buffer<std::uint8_t> *) {
  using sheaf::math::operand;
  detail::multiply_sparse(queue, a, b, c, request, descriptor, size ? operand(*size) : operand(),
                          {});
}

// The stages before `name`_get_nnz have nothing to do but order it. The last arguments are the
// types of the parameters that all stages share.
#define SHEAF_SPARSE_STAGES(name, ...)                                                             \
  struct name##_descr {                                                                            \
    sycl::event analysed;                                                                          \
  };                                                                                               \
  SHEAF_SPARSE_DESCRIPTOR_LIFE(name)                                                               \
  inline void name##_buffer_size(sycl::queue &, __VA_ARGS__, name##_alg, name##_descr_t,           \
                                 std::int64_t &bytes) {                                            \
    bytes = detail::workspace_bytes;                                                               \
  }                                                                                                \
  inline void name##_analyze(sycl::queue &, __VA_ARGS__, name##_alg, name##_descr_t,               \
                             sycl::buffer<std::uint8_t> *) {}                                      \
  inline sycl::event name##_analyze(sycl::queue &queue, __VA_ARGS__, name##_alg,                   \
                                    name##_descr_t descriptor, void *,                             \
                                    const detail::events &dependencies = {}) {                     \
    if (!descriptor) detail::refuse_null(#name "_analyze");                                        \
    return descriptor->analysed = detail::after(queue, dependencies);                              \
  }
SHEAF_SPARSE_STAGES(omatconvert, matrix_handle_t, matrix_handle_t)
SHEAF_SPARSE_STAGES(omatadd, transpose, transpose, matrix_handle_t, matrix_handle_t,
                    matrix_handle_t)
#undef SHEAF_SPARSE_STAGES

namespace detail {
template <class Descriptor>
events with_analysis(const char *name, const Descriptor *descriptor, events dependencies) {
  if (!descriptor) refuse_null(name);
  dependencies.push_back(descriptor->analysed);
  return dependencies;
}
} // namespace detail

inline void omatconvert_get_nnz(sycl::queue &queue, matrix_handle_t from, matrix_handle_t,
                                omatconvert_alg, omatconvert_descr_t descriptor, std::int64_t &nnz,
                                const detail::events &dependencies = {}) {
  nnz = detail::count_entries(
      queue, from, detail::with_analysis("omatconvert_get_nnz", descriptor, dependencies));
}

inline sycl::event omatconvert(sycl::queue &queue, matrix_handle_t from, matrix_handle_t to,
                               omatconvert_alg, omatconvert_descr_t descriptor,
                               const detail::events &dependencies = {}) {
  return detail::copy("omatconvert", queue, transpose::nontrans, from, to,
                      detail::with_analysis("omatconvert", descriptor, dependencies));
}

inline void omatadd_get_nnz(sycl::queue &queue, transpose op_a, transpose op_b, matrix_handle_t a,
                            matrix_handle_t b, matrix_handle_t, omatadd_alg,
                            omatadd_descr_t descriptor, std::int64_t &nnz,
                            const detail::events &dependencies = {}) {
  nnz = detail::count_sum(queue, {a, op_a}, {b, op_b},
                          detail::with_analysis("omatadd_get_nnz", descriptor, dependencies));
}

inline sycl::event omatadd(sycl::queue &queue, transpose op_a, transpose op_b,
                           std::complex<double> alpha, matrix_handle_t a, std::complex<double> beta,
                           matrix_handle_t b, matrix_handle_t c, omatadd_alg,
                           omatadd_descr_t descriptor, const detail::events &dependencies = {}) {
  return detail::add(queue, alpha, {a, op_a}, beta, {b, op_b}, c,
                     detail::with_analysis("omatadd", descriptor, dependencies));
}

} // namespace oneapi::mkl::sparse
