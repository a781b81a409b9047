// Intel's interface for making, filling, rearranging and releasing a sparse matrix's handle.
#pragma once

#include <oneapi/mkl/spblas/library.hpp>

namespace oneapi::mkl::sparse {
namespace detail {
using namespace sheaf::math::sparse;
using sheaf::math::events;
} // namespace detail

inline void init_matrix_handle(matrix_handle_t *handle) { detail::create(handle); }

inline sycl::event release_matrix_handle(sycl::queue &queue, matrix_handle_t *handle,
                                         const detail::events &dependencies = {}) {
  return detail::release(&queue, handle, dependencies);
}

inline void release_matrix_handle(matrix_handle_t *handle,
                                  const detail::events &dependencies = {}) {
  detail::release(nullptr, handle, dependencies);
}

inline void set_matrix_property(matrix_handle_t handle, property value) {
  detail::set_property(handle, value == property::sorted ? matrix_property::sorted
                                                         : matrix_property::symmetric);
}

// `count` is the number of entries, and the last argument declares it if the form has it.
#define SHEAF_SPARSE_SET_DATA(form, count, ...)                                                    \
  template <class Index, class T>                                                                  \
  void set_##form##_data(sycl::queue &, matrix_handle_t handle, std::int64_t nrows, __VA_ARGS__,   \
                         index_base base, sycl::buffer<Index> &rows, sycl::buffer<Index> &columns, \
                         sycl::buffer<T> &values) {                                                \
    detail::set_data("set_" #form "_data", handle,                                                 \
                     detail::shape_of<Index, T>(detail::format::form, nrows, ncols, count, base),  \
                     {rows, columns, values});                                                     \
  }                                                                                                \
  template <class Index, class T>                                                                  \
  sycl::event set_##form##_data(sycl::queue &queue, matrix_handle_t handle, std::int64_t nrows,    \
                                __VA_ARGS__, index_base base, Index *rows,                         \
                                detail::same<Index> *columns, T *values,                           \
                                const detail::events &dependencies = {}) {                         \
    detail::set_data("set_" #form "_data", handle,                                                 \
                     detail::shape_of<Index, T>(detail::format::form, nrows, ncols, count, base),  \
                     {rows, columns, values});                                                     \
    return detail::follow(queue, handle, dependencies);                                            \
  }
SHEAF_SPARSE_SET_DATA(csr, std::nullopt, std::int64_t ncols)
SHEAF_SPARSE_SET_DATA(csr, nnz, std::int64_t ncols, std::int64_t nnz)
SHEAF_SPARSE_SET_DATA(coo, nnz, std::int64_t ncols, std::int64_t nnz)
#undef SHEAF_SPARSE_SET_DATA

// The oldest forms take no queue.
#define SHEAF_SPARSE_SET_DATA(Indices, Values)                                                     \
  template <class Index, class T>                                                                  \
  void set_csr_data(matrix_handle_t handle, std::int64_t nrows, std::int64_t ncols,                \
                    index_base base, Indices rows, Indices columns, Values values) {               \
    detail::set_data("set_csr_data", handle,                                                       \
                     detail::shape_of<Index, T>(detail::format::csr, nrows, ncols, {}, base),      \
                     {rows, columns, values});                                                     \
  }
SHEAF_SPARSE_SET_DATA(sycl::buffer<Index> &, sycl::buffer<T> &)
SHEAF_SPARSE_SET_DATA(Index *, T *)
#undef SHEAF_SPARSE_SET_DATA

inline sycl::event sort_matrix(sycl::queue &queue, matrix_handle_t handle,
                               const detail::events &dependencies = {}) {
  return detail::sort(queue, handle, dependencies);
}

inline sycl::event omatcopy(sycl::queue &queue, transpose op, matrix_handle_t from,
                            matrix_handle_t to, const detail::events &dependencies = {}) {
  return detail::copy("omatcopy", queue, op, from, to, dependencies);
}

template <class T>
void update_diagonal_values(sycl::queue &queue, matrix_handle_t handle, sycl::buffer<T> &values) {
  detail::set_diagonal(queue, handle, detail::type_of<T>(), values.size(), values, {});
}

template <class T>
sycl::event update_diagonal_values(sycl::queue &queue, matrix_handle_t handle, std::int64_t length,
                                   const T *values, const detail::events &dependencies = {}) {
  return detail::set_diagonal(queue, handle, detail::type_of<T>(), length, values, dependencies);
}

// Makes and releases the descriptor of a routine that has stages.
#define SHEAF_SPARSE_DESCRIPTOR_LIFE(name)                                                         \
  inline void init_##name##_descr(sycl::queue &, name##_descr_t *descriptor) {                     \
    if (!descriptor) detail::refuse_null("init_" #name "_descr");                                  \
    *descriptor = new name##_descr;                                                                \
  }                                                                                                \
  inline sycl::event release_##name##_descr(sycl::queue &queue, name##_descr_t descriptor,         \
                                            const detail::events &dependencies = {}) {             \
    delete descriptor;                                                                             \
    return detail::after(queue, dependencies);                                                     \
  }

} // namespace oneapi::mkl::sparse
