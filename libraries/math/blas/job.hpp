// Checks a routine's arguments as it declares them, and then makes the command.
#pragma once

#include "libraries/math/blas/batch_kernels.hpp"
#include "libraries/math/blas/engine.hpp"

namespace sheaf::math::blas {

/// Whatever is wrong throws `oneapi::mkl::invalid_argument`, with the argument's name.
class job {
public:
  /// `host_only` is for what cuBLAS lacks.
  explicit job(const request &asked, bool host_only = false);

  bool is_row_major() const noexcept { return m_asked.order == layout::row_major; }
  void require(bool holds, const char *problem) const { m_call.name.require(holds, problem); }

  void size(const char *name, index value) const {
    if (value < 0 || value > INT_MAX) check_unusual_size(name, value);
  }
  // A real type's conjugate transpose becomes the plain one.
  void check(const char *name, transpose &value, element type) const;
  template <class Choice> void check(const char *name, Choice value) const {
    if (static_cast<unsigned char>(value) > 1) refuse_choice(name);
  }
  /// Then nothing runs, and arrays may be null. Call it before declaring them.
  void is_empty_if(bool holds) noexcept { m_is_empty |= holds; }

  coefficient factor(const char *name, const scalar &given);
  /// `increment_name` is null if an increment of 0 may repeat an element.
  slot vector(const char *name, const array &given, index n, const char *increment_name,
              index increment, use how);
  /// As it is stored, which for row-major is the transpose. `spacing` is from row to row.
  slot matrix(const char *name, const array &given, index rows, index columns,
              const char *leading_name, index leading, use how, index spacing = 1);
  /// A few numbers that may be in any memory, even on a GPU.
  slot result(const char *name, const array &given, index count = 1, use how = use::write);

  /// Calls `body` once for the whole batch.
  template <class Body> sycl::event run_whole(Body body) {
    if (m_asked.only_checks) return {};
    if (m_is_empty) return m_call.nothing();
    if (m_is_on_cuda)
      return m_call.on_cuda([body, entries = m_entries, tf32 = m_allows_tf32](const cuda_run &run) {
        engine gpu(run, entries, tf32);
        body(gpu);
      });
    return m_call.on_host(
        [body, entries = m_entries, is_on_cpu = m_call.is_on_cpu()](const host_run &run) {
          engine host(run, entries, is_on_cpu);
          body(host);
        });
  }
  /// Calls `body` for each entry. See `engine::for_each_entry`.
  template <class Body> sycl::event run(Body body, bool are_small = false) {
    return run_whole([body, are_small](engine &on) {
      on.entries == 1 ? body(on) : on.for_each_entry(are_small, std::cref(body));
    });
  }

  /// Whether `run_kernel` serves a batch best. Call it after declaring the arrays.
  bool prefers_kernel(const slot &result) const;
  sycl::event run_kernel(const batch_formula &formula) {
    return m_asked.only_checks ? sycl::event() : submit_formula(m_asked, formula);
  }

  /// Lets a routine on floats use what the compute mode allows. Throws if the mode forces
  /// arithmetic that the device lacks.
  void apply_mode(element type);

private:
  [[noreturn]] void refuse_choice(const char *name) const;
  void check_unusual_size(const char *name, index value) const;
  void fit(const char *name, index value) const {
    if (!std::in_range<int>(value) && !m_counts_in_64_bits) m_call.name.narrow(value, name);
  }
  bool is_pageable(const operand &given) const;
  int declare(const char *name, const operand &given, const footprint &touched, use how);
  slot declare(const char *name, const array &given, slot shape);

  const request &m_asked;
  call m_call;
  const index m_entries;
  const bool m_is_on_cuda;
  /// Whether anything will ask which elements a call touches: a trace, the checker, or staging.
  const bool m_needs_footprints;
  bool m_counts_in_64_bits = false;
  bool m_is_empty;
  bool m_allows_tf32 = false;
  bool m_has_pageable_list = false;
};

/// How a result that is scaled by `beta` is used.
inline use use_with(const coefficient &beta) { return beta.is_zero() ? use::write : use::update; }

// A row-major matrix is the transpose of the column-major one in the same memory.
inline uplo flipped(uplo part) { return part == uplo::upper ? uplo::lower : uplo::upper; }
inline side flipped(side where) { return where == side::left ? side::right : side::left; }
inline transpose flipped(transpose trans) {
  return trans == transpose::nontrans ? transpose::trans : transpose::nontrans;
}

/// Declares the matrix that `trans` turns into one of `rows` by `columns`.
inline slot operand_matrix(job &work, const char *name, const array &given, transpose trans,
                           index rows, index columns, const char *leading_name, index leading) {
  if ((trans != transpose::nontrans) != work.is_row_major()) std::swap(rows, columns);
  return work.matrix(name, given, rows, columns, leading_name, leading, use::read);
}

/// Declares a matrix of `rows` by `columns` in the caller's layout.
inline slot laid_out_matrix(job &work, const char *name, const array &given, index rows,
                            index columns, const char *leading_name, index leading, use how) {
  if (work.is_row_major()) std::swap(rows, columns);
  return work.matrix(name, given, rows, columns, leading_name, leading, how);
}

/// For a kernel: a declared matrix as `trans` turns it.
inline batch_term matrix_term(const array &given, const slot &matrix,
                              transpose trans = transpose::nontrans) {
  if (matrix.rows == 0) return {};
  if (trans == transpose::nontrans) return {&given, 0, matrix.spacing, matrix.step};
  return {&given, 0, matrix.step, matrix.spacing, trans == transpose::conjtrans};
}

/// For a kernel: a declared vector as every column, or else as every row.
inline batch_term vector_term(const array &given, const slot &vector, bool is_column = true) {
  return {&given, vector.step < 0 ? (1 - vector.columns) * vector.step : 0,
          is_column ? vector.step : 0, is_column ? 0 : vector.step};
}

/// Whether the product of the sizes is at most `limit`.
template <class... Sizes> bool at_most(double limit, Sizes... sizes) {
  return (static_cast<double>(sizes) * ...) <= limit;
}

} // namespace sheaf::math::blas
