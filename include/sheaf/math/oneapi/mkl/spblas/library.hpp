// What libsheaf-math exports for the sparse domain. `name` is the routine that the program called.
#pragma once

#include <oneapi/mkl/detail/operand.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/spblas/types.hpp>

namespace sheaf::math::sparse {

namespace api = oneapi::mkl::sparse;
using api::matrix_descr;
using api::matrix_handle_t;
using oneapi::mkl::diag;
using oneapi::mkl::index_base;
using oneapi::mkl::layout;
using oneapi::mkl::transpose;
using oneapi::mkl::uplo;

enum class value_type : char { real32, real64, complex32, complex64 };

template <class T> constexpr value_type type_of() {
  constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;
  static_assert(is_real || std::is_same_v<T, std::complex<float>> ||
                    std::is_same_v<T, std::complex<double>>,
                "sparse values are float, double, or std::complex of either");
  if constexpr (is_real)
    return sizeof(T) == 4 ? value_type::real32 : value_type::real64;
  else
    return sizeof(T) == 8 ? value_type::complex32 : value_type::complex64;
}

/// Keeps a parameter out of deduction, so that a double literal can be a float's alpha.
template <class T> using same = typename std::enable_if<true, T>::type;

enum class format : char { csr, coo };

struct shape {
  format form;
  std::int64_t rows, columns;
  /// The number of entries, which the older forms of `set_csr_data` do not give.
  std::optional<std::int64_t> count;
  index_base base;
  value_type type;
  bool has_wide_indices;
};

template <class Index, class T>
shape shape_of(format form, std::int64_t rows, std::int64_t columns,
               std::optional<std::int64_t> count, index_base base) {
  static_assert(std::is_integral_v<Index> && std::is_signed_v<Index> &&
                    (sizeof(Index) == 4 || sizeof(Index) == 8),
                "sparse indices are signed integers of 32 or 64 bits");
  return {form, rows, columns, count, base, type_of<std::remove_const_t<T>>(), sizeof(Index) == 8};
}

struct arrays {
  operand rows, columns, values;
};

/// The matrix that a routine works with, in terms of the one that is stored.
struct view {
  transpose op = transpose::nontrans;
  matrix_descr part = matrix_descr::general;
  uplo triangle = uplo::lower;
  diag diagonal = diag::nonunit;
};

/// If `usm` is set, the value is read from there when the command runs.
struct scalar {
  std::complex<double> value;
  const void *usm = nullptr;
};

/// A dense operand. Its sizes follow from the sparse matrix.
struct dense {
  operand data;
  layout order = layout::col_major;
  /// A vector has none.
  std::optional<std::int64_t> leading{};
  transpose op = transpose::nontrans;
};

/// y = alpha * a * x + beta * y, or a * y = alpha * x.
struct equation {
  const char *name;
  value_type type;
  matrix_handle_t a;
  view seen;
  scalar alpha;
  dense x;
  scalar beta;
  dense y;
  std::int64_t columns = 1;
};

SHEAF_EXPORT void create(matrix_handle_t *handle);
SHEAF_EXPORT void set_data(const char *name, matrix_handle_t handle, const shape &size,
                           const arrays &data);
/// Makes the handle's later routines follow `dependencies`.
SHEAF_EXPORT sycl::event follow(sycl::queue &queue, matrix_handle_t handle,
                                const events &dependencies);
SHEAF_EXPORT void set_property(matrix_handle_t handle, api::matrix_property property);
/// With no queue, it waits.
SHEAF_EXPORT sycl::event release(sycl::queue *queue, matrix_handle_t *handle,
                                 const events &dependencies);

SHEAF_EXPORT sycl::event prepare_product(const char *name, sycl::queue &queue, matrix_handle_t a,
                                         const view &seen, const events &dependencies);
SHEAF_EXPORT sycl::event multiply(sycl::queue &queue, const equation &work,
                                  const events &dependencies);
SHEAF_EXPORT sycl::event multiply_and_dot(sycl::queue &queue, const equation &work,
                                          const operand &dot, const events &dependencies);
SHEAF_EXPORT sycl::event prepare_solve(const char *name, sycl::queue &queue, matrix_handle_t a,
                                       const view &seen, const events &dependencies);
SHEAF_EXPORT sycl::event solve(sycl::queue &queue, const equation &work,
                               const events &dependencies);

SHEAF_EXPORT sycl::event sort(sycl::queue &queue, matrix_handle_t a, const events &dependencies);
SHEAF_EXPORT sycl::event copy(const char *name, sycl::queue &queue, transpose op,
                              matrix_handle_t from, matrix_handle_t to, const events &dependencies);
SHEAF_EXPORT sycl::event set_diagonal(sycl::queue &queue, matrix_handle_t a, value_type type,
                                      std::int64_t length, const operand &values,
                                      const events &dependencies);

/// Sheaf takes its own memory, but programs allocate what they are told, and test for null.
inline constexpr std::int64_t workspace_bytes = 16;

/// A term of a sum, or a factor of a product.
struct term {
  matrix_handle_t matrix;
  transpose op;
};

// These two wait.
SHEAF_EXPORT std::int64_t count_entries(sycl::queue &queue, matrix_handle_t a,
                                        const events &dependencies);
SHEAF_EXPORT std::int64_t count_sum(sycl::queue &queue, term a, term b, const events &dependencies);
SHEAF_EXPORT sycl::event add(sycl::queue &queue, std::complex<double> alpha, term a,
                             std::complex<double> beta, term b, matrix_handle_t c,
                             const events &dependencies);

SHEAF_EXPORT void create(api::matmat_descr_t *descriptor);
SHEAF_EXPORT void release(api::matmat_descr_t *descriptor);
SHEAF_EXPORT std::array<transpose, 2> &operations_of(api::matmat_descr_t descriptor);
SHEAF_EXPORT sycl::event multiply_sparse(sycl::queue &queue, matrix_handle_t a, matrix_handle_t b,
                                         matrix_handle_t c, api::matmat_request request,
                                         api::matmat_descr_t descriptor, const operand &size,
                                         const events &dependencies);

/// A command that only follows `dependencies`.
inline sycl::event after(sycl::queue &queue, const events &dependencies) {
  return queue.submit([&](sycl::handler &group) { group.depends_on(dependencies); });
}

/// What a dense handle of the specification's interface holds.
struct dense_data {
  dense held;
  value_type type;
  std::int64_t rows, columns;
};

/// The arguments of `spmv`, `spmm` or `spsv`.
struct staged_call {
  const char *name;
  transpose op_a, op_x;
  const void *alpha;
  api::matrix_view seen;
  matrix_handle_t a;
  const dense_data *x;
  const void *beta;
  const dense_data *y;
  bool solves;
};

enum class stage : char { made, sized, optimised, run };

/// `reached` is the descriptor's own record. `stage::sized` submits nothing.
SHEAF_EXPORT sycl::event advance(sycl::queue &queue, const staged_call &arguments, stage *reached,
                                 stage next, const events &dependencies);

[[noreturn]] inline void refuse_null(const char *name) {
  throw oneapi::mkl::uninitialized("sparse", name, "a handle or a descriptor is null");
}

} // namespace sheaf::math::sparse
