// The specification's interface: dense operands have handles too, and a routine has three stages.
#pragma once

#include <oneapi/mkl/spblas/handles.hpp>

namespace oneapi::mkl::sparse {

struct dense_vector_handle : detail::dense_data {};
struct dense_matrix_handle : detail::dense_data {};

#define SHEAF_SPARSE_LIST(...) __VA_ARGS__

// `parameters` are those between the handle and the array, and the last arguments fill the handle.
#define SHEAF_SPARSE_DENSE_FORM(kind, Array, parameters, ...)                                      \
  template <class T>                                                                               \
  void init_dense_##kind(sycl::queue &, dense_##kind##_handle_t *handle,                           \
                         SHEAF_SPARSE_LIST parameters, Array values) {                             \
    if (!handle) detail::refuse_null("init_dense_" #kind);                                         \
    *handle = new dense_##kind##_handle{{__VA_ARGS__}};                                            \
  }                                                                                                \
  template <class T>                                                                               \
  void set_dense_##kind##_data(sycl::queue &, dense_##kind##_handle_t handle,                      \
                               SHEAF_SPARSE_LIST parameters, Array values) {                       \
    if (!handle) detail::refuse_null("set_dense_" #kind "_data");                                  \
    *handle = {{__VA_ARGS__}};                                                                     \
  }
#define SHEAF_SPARSE_DENSE(kind, ...)                                                              \
  SHEAF_SPARSE_DENSE_FORM(kind, sycl::buffer<T>, __VA_ARGS__)                                      \
  SHEAF_SPARSE_DENSE_FORM(kind, T *, __VA_ARGS__)                                                  \
  inline sycl::event release_dense_##kind(sycl::queue &queue, dense_##kind##_handle_t handle,      \
                                          const detail::events &dependencies = {}) {               \
    delete handle;                                                                                 \
    return detail::after(queue, dependencies);                                                     \
  }
SHEAF_SPARSE_DENSE(vector, (std::int64_t size), {values}, detail::type_of<T>(), size, 1)
SHEAF_SPARSE_DENSE(matrix, (std::int64_t rows, std::int64_t columns, std::int64_t ld, layout order),
                   {values, order, ld}, detail::type_of<T>(), rows, columns)
#undef SHEAF_SPARSE_DENSE
#undef SHEAF_SPARSE_DENSE_FORM

#define SHEAF_SPARSE_MATRIX(form, Indices, Values)                                                 \
  template <class T, class Index>                                                                  \
  void set_##form##_matrix_data(sycl::queue &, matrix_handle_t handle, std::int64_t nrows,         \
                                std::int64_t ncols, std::int64_t nnz, index_base base,             \
                                Indices rows, Indices columns, Values values) {                    \
    detail::set_data("set_" #form "_matrix_data", handle,                                          \
                     detail::shape_of<Index, T>(detail::format::form, nrows, ncols, nnz, base),    \
                     {rows, columns, values});                                                     \
  }                                                                                                \
  template <class T, class Index>                                                                  \
  void init_##form##_matrix(sycl::queue &queue, matrix_handle_t *handle, std::int64_t nrows,       \
                            std::int64_t ncols, std::int64_t nnz, index_base base, Indices rows,   \
                            Indices columns, Values values) {                                      \
    detail::create(handle);                                                                        \
    try {                                                                                          \
      set_##form##_matrix_data(queue, *handle, nrows, ncols, nnz, base, rows, columns, values);    \
    } catch (...) {                                                                                \
      detail::release(nullptr, handle, {});                                                        \
      throw;                                                                                       \
    }                                                                                              \
  }
SHEAF_SPARSE_MATRIX(csr, sycl::buffer<Index>, sycl::buffer<T>)
SHEAF_SPARSE_MATRIX(csr, Index *, T *)
SHEAF_SPARSE_MATRIX(coo, sycl::buffer<Index>, sycl::buffer<T>)
SHEAF_SPARSE_MATRIX(coo, Index *, T *)
#undef SHEAF_SPARSE_MATRIX

inline sycl::event release_sparse_matrix(sycl::queue &queue, matrix_handle_t handle,
                                         const detail::events &dependencies = {}) {
  return detail::release(&queue, &handle, dependencies);
}

/// Tells whether Sheaf makes use of the property.
inline bool set_matrix_property(sycl::queue &, matrix_handle_t handle, matrix_property value) {
  detail::set_property(handle, value);
  return value != matrix_property::symmetric;
}

// The last arguments complete a `staged_call`.
#define SHEAF_SPARSE_STAGED(name, parameters, ...)                                                 \
  struct name##_descr {                                                                            \
    detail::stage reached = detail::stage::made;                                                   \
  };                                                                                               \
  SHEAF_SPARSE_DESCRIPTOR_LIFE(name)                                                               \
  inline void name##_buffer_size(SHEAF_SPARSE_PARAMETERS(name, parameters), std::size_t &bytes) {  \
    SHEAF_SPARSE_ADVANCE(#name "_buffer_size", sized, {}, __VA_ARGS__);                            \
    bytes = detail::workspace_bytes;                                                               \
  }                                                                                                \
  inline void name##_optimize(SHEAF_SPARSE_PARAMETERS(name, parameters),                           \
                              sycl::buffer<std::uint8_t>) {                                        \
    SHEAF_SPARSE_ADVANCE(#name "_optimize", optimised, {}, __VA_ARGS__);                           \
  }                                                                                                \
  inline sycl::event name##_optimize(SHEAF_SPARSE_PARAMETERS(name, parameters), void *,            \
                                     const detail::events &dependencies = {}) {                    \
    return SHEAF_SPARSE_ADVANCE(#name "_optimize", optimised, dependencies, __VA_ARGS__);          \
  }                                                                                                \
  inline sycl::event name(SHEAF_SPARSE_PARAMETERS(name, parameters),                               \
                          const detail::events &dependencies = {}) {                               \
    return SHEAF_SPARSE_ADVANCE(#name, run, dependencies, __VA_ARGS__);                            \
  }
#define SHEAF_SPARSE_PARAMETERS(name, parameters)                                                  \
  sycl::queue &queue, SHEAF_SPARSE_LIST parameters, name##_alg, name##_descr_t descriptor
#define SHEAF_SPARSE_ADVANCE(text, next, dependencies, ...)                                        \
  detail::advance(queue, {text, __VA_ARGS__}, descriptor ? &descriptor->reached : nullptr,         \
                  detail::stage::next, dependencies)

SHEAF_SPARSE_STAGED(spmv,
                    (transpose op, const void *alpha, matrix_view seen, matrix_handle_t a,
                     dense_vector_handle_t x, const void *beta, dense_vector_handle_t y),
                    op, transpose::nontrans, alpha, seen, a, x, beta, y, false)
SHEAF_SPARSE_STAGED(spmm,
                    (transpose op_a, transpose op_b, const void *alpha, matrix_view seen,
                     matrix_handle_t a, dense_matrix_handle_t b, const void *beta,
                     dense_matrix_handle_t c),
                    op_a, op_b, alpha, seen, a, b, beta, c, false)
SHEAF_SPARSE_STAGED(spsv,
                    (transpose op, const void *alpha, matrix_view seen, matrix_handle_t a,
                     dense_vector_handle_t x, dense_vector_handle_t y),
                    op, transpose::nontrans, alpha, seen, a, x, nullptr, y, true)

#undef SHEAF_SPARSE_ADVANCE
#undef SHEAF_SPARSE_PARAMETERS
#undef SHEAF_SPARSE_STAGED
#undef SHEAF_SPARSE_LIST

} // namespace oneapi::mkl::sparse
