// Plain matrices for references, and their copies on a device in each form that LAPACK takes.
#pragma once

#include "check.hpp"

#include <oneapi/mkl/lapack.hpp>

#include <random>

namespace test {

using number = std::complex<double>;
using std::int64_t;

struct matrix {
  matrix(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  number &operator()(int64_t row, int64_t column) { return values[row + column * rows]; }
  number operator()(int64_t row, int64_t column) const { return values[row + column * rows]; }

  int64_t rows, columns;
  std::vector<number> values;
};

inline matrix made(int64_t rows, int64_t columns,
                   const std::function<number(int64_t, int64_t)> &entry) {
  matrix result(rows, columns);
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < rows; ++row) result(row, column) = entry(row, column);
  return result;
}

inline matrix operator*(const matrix &a, const matrix &b) {
  CHECK_EQ(a.columns, b.rows);
  return made(a.rows, b.columns, [&](int64_t i, int64_t j) {
    number sum;
    for (int64_t k = 0; k < a.columns; ++k) sum += a(i, k) * b(k, j);
    return sum;
  });
}

inline matrix operator+(const matrix &a, const matrix &b) {
  return made(a.rows, a.columns, [&](int64_t i, int64_t j) { return a(i, j) + b(i, j); });
}

inline matrix applied(oneapi::mkl::transpose how, const matrix &a) {
  if (how == oneapi::mkl::transpose::N) return a;
  return made(a.columns, a.rows, [&](int64_t i, int64_t j) {
    return how == oneapi::mkl::transpose::T ? a(j, i) : std::conj(a(j, i));
  });
}

inline matrix adjoint(const matrix &a) { return applied(oneapi::mkl::transpose::C, a); }

inline matrix identity(int64_t order, double scale = 1) {
  return made(order, order, [=](int64_t i, int64_t j) { return i == j ? scale : 0; });
}

/// Cuts `a` down, or pads it with zeros.
inline matrix resized(const matrix &a, int64_t rows, int64_t columns) {
  return made(rows, columns,
              [&](int64_t i, int64_t j) { return i < a.rows && j < a.columns ? a(i, j) : 0; });
}

/// `column` along the diagonal that is `above` the main one.
inline matrix diagonal(const matrix &column, int64_t order, int64_t above = 0) {
  return made(order, order,
              [&](int64_t i, int64_t j) { return j - i == above ? column(std::min(i, j), 0) : 0; });
}

inline matrix triangle(const matrix &a, oneapi::mkl::uplo part, bool is_unit = false) {
  return made(a.rows, a.columns, [&](int64_t i, int64_t j) -> number {
    if (i == j) return is_unit ? 1 : a(i, j);
    return (i < j) == (part == oneapi::mkl::uplo::U) ? a(i, j) : 0;
  });
}

/// What the call that is being made has put on the device.
inline std::vector<std::function<void()>> g_downloads;

/// A batch of matrices, with gaps between columns and between matrices that must stay untouched.
template <class T> class arrays {
public:
  arrays(sycl::queue &queue, const std::vector<matrix> &all)
      : leading(all[0].rows + 2), stride(leading * all[0].columns + 3), m_queue(queue),
        m_rows(all[0].rows), m_columns(all[0].columns), m_values(stride * all.size(), T(gap)) {
    for (std::size_t item = 0; item < all.size(); ++item)
      for (int64_t column = 0; column < m_columns; ++column)
        for (int64_t row = 0; row < m_rows; ++row) {
          T &stored = m_values[item * stride + column * leading + row];
          if constexpr (std::is_arithmetic_v<T>)
            stored = static_cast<T>(all[item](row, column).real());
          else
            stored = T(all[item](row, column));
        }
  }

  matrix operator[](int64_t item) const {
    return made(m_rows, m_columns, [&](int64_t row, int64_t column) {
      return number(m_values[item * stride + column * leading + row]);
    });
  }

  T *usm() {
    T *const first = sycl::malloc_device<T>(m_values.size(), m_queue);
    m_queue.copy(m_values.data(), first, m_values.size()).wait();
    g_downloads.emplace_back([this, first] {
      m_queue.copy(first, m_values.data(), m_values.size()).wait();
      sycl::free(first, m_queue);
      check_gaps();
    });
    return first;
  }

  sycl::buffer<T> &buffer() {
    g_downloads.emplace_back([this] { m_buffer.reset(), check_gaps(); });
    return m_buffer.emplace(m_values.data(), m_values.size());
  }

  /// In device memory.
  T **pointers() {
    std::vector<T *> all{usm()};
    while (all.size() * stride < m_values.size()) all.push_back(all.back() + stride);
    T **const table = sycl::malloc_device<T *>(all.size(), m_queue);
    m_queue.copy(all.data(), table, all.size()).wait();
    g_downloads.emplace_back([this, table] { sycl::free(table, m_queue); });
    return table;
  }

  const int64_t leading, stride;

private:
  static constexpr int gap = -77;

  void check_gaps() const {
    for (int64_t at = 0; at < int64_t(m_values.size()); ++at)
      if (at % stride % leading >= m_rows || at % stride / leading >= m_columns)
        CHECK(m_values[at] == T(gap));
  }

  sycl::queue &m_queue;
  int64_t m_rows, m_columns;
  std::vector<T> m_values;
  std::optional<sycl::buffer<T>> m_buffer;
};

enum class form { usm, buffer, strided, strided_buffer, grouped };

} // namespace test

// These call a routine in the form `shape`, with `count` problems of type `T`, and wait. The macro
// ARGUMENTS(V, M, X) lists the values, the matrices and the vectors.
#define AS_VALUE(value) , value
#define AS_NOTHING(array)
#define AS_USM(array) , array.usm()
#define AS_BUFFER(array) , array.buffer()
#define AS_LEADING(array) , array.leading
#define AS_STRIDE(array) , array.stride
#define AS_USM_MATRIX(array) AS_USM(array) AS_LEADING(array)
#define AS_BUFFER_MATRIX(array) AS_BUFFER(array) AS_LEADING(array)
#define AS_SPACING(array) AS_LEADING(array) AS_STRIDE(array)
#define AS_USM_VECTORS(array) AS_USM(array) AS_STRIDE(array)
#define AS_USM_MATRICES(array) AS_USM(array) AS_SPACING(array)
#define AS_BUFFER_VECTORS(array) AS_BUFFER(array) AS_STRIDE(array)
#define AS_BUFFER_MATRICES(array) AS_BUFFER(array) AS_SPACING(array)
#define AS_VALUES(value) , std::array{value, value}.data()
#define AS_LEADINGS(array) AS_VALUES(array.leading)
#define AS_POINTERS(array) , array.pointers()
#define AS_GROUP_MATRICES(array) AS_POINTERS(array) AS_LEADINGS(array)

#define CALL_FORM(function, scratch_as, V, M, X, QUERY_M, QUERY_X, ...)                            \
  {                                                                                                \
    const std::int64_t size = oneapi::mkl::lapack::function##_scratchpad_size<T>(                  \
        queue ARGUMENTS(V, QUERY_M, QUERY_X) __VA_ARGS__);                                         \
    test::arrays<T> scratch(queue, {test::matrix(size, 1)});                                       \
    oneapi::mkl::lapack::function(queue ARGUMENTS(V, M, X) __VA_ARGS__, scratch.scratch_as(),      \
                                  size);                                                           \
    queue.wait_and_throw();                                                                        \
    for (const auto &download : std::exchange(test::g_downloads, {})) download();                  \
  }
#define CALL_SINGLE(name)                                                                          \
  if (shape == test::form::usm)                                                                    \
    CALL_FORM(name, usm, AS_VALUE, AS_USM_MATRIX, AS_USM, AS_LEADING, AS_NOTHING, )                \
  if (shape == test::form::buffer)                                                                 \
  CALL_FORM(name, buffer, AS_VALUE, AS_BUFFER_MATRIX, AS_BUFFER, AS_LEADING, AS_NOTHING, )
#define CALL_STRIDED(name)                                                                         \
  if (shape == test::form::strided)                                                                \
    CALL_FORM(name##_batch, usm, AS_VALUE, AS_USM_MATRICES, AS_USM_VECTORS, AS_SPACING, AS_STRIDE, \
              , count)                                                                             \
  if (shape == test::form::strided_buffer)                                                         \
  CALL_FORM(name##_batch, buffer, AS_VALUE, AS_BUFFER_MATRICES, AS_BUFFER_VECTORS, AS_SPACING,     \
            AS_STRIDE, , count)
#define CALL_BATCH(name)                                                                           \
  CALL_STRIDED(name)                                                                               \
  if (shape == test::form::grouped)                                                                \
  CALL_FORM(name##_batch, usm, AS_VALUES, AS_GROUP_MATRICES, AS_POINTERS, AS_LEADINGS, AS_NOTHING, \
            , 2, (std::array<std::int64_t, 2>{1, count - 1}).data())
#define CALL(name) CALL_SINGLE(name) CALL_BATCH(name)
/// For a routine whose name depends on the type.
#define CALL_EITHER(HOW, real_name, complex_name)                                                  \
  if constexpr (std::is_arithmetic_v<T>) {                                                         \
    HOW(real_name)                                                                                 \
  } else {                                                                                         \
    HOW(complex_name)                                                                              \
  }
