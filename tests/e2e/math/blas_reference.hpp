// Plain matrices for the tests of the BLAS, and the ways in which the BLAS stores them. Elements
// are small integers, so that even half and int8 hold them and their sums exactly.
#pragma once

#include "check.hpp"

#include <oneapi/mkl.hpp>

#include <random>

namespace blas_test {

using namespace oneapi::mkl;
using number = std::complex<double>;
using size = std::int64_t;

inline sycl::queue g_queue{[](const sycl::exception_list &errors) {
  for (const std::exception_ptr &error : errors) std::rethrow_exception(error);
}};
inline bool g_is_row_major = false, g_is_complex = false;
inline std::string g_case;
inline int g_failures = 0;

inline constexpr transpose transposes[] = {transpose::N, transpose::T, transpose::C};

struct dense {
  dense(size rows, size columns, const std::function<number(size, size)> &element)
      : rows(rows), columns(columns) {
    for (size i = 0; i < rows; ++i)
      for (size j = 0; j < columns; ++j) elements.push_back(element(i, j));
  }
  number operator()(size i, size j) const { return elements[i * columns + j]; }

  size rows, columns;
  std::vector<number> elements;
};

inline dense any(size rows, size columns = 1) {
  static std::minstd_rand engine; // NOLINT(bugprone-random-generator-seed): runs must repeat
  const auto part = [] { return static_cast<double>(engine() % 7) - 3; };
  return {rows, columns, [&](size, size) { return number{part(), g_is_complex ? part() : 0}; }};
}
inline dense single(number value) {
  return {1, 1, [=](size, size) { return value; }};
}
inline dense op(transpose trans, const dense &a) {
  if (trans == transpose::N) return a;
  return {a.columns, a.rows,
          [&](size i, size j) { return trans == transpose::C ? std::conj(a(j, i)) : a(j, i); }};
}
inline dense operator*(const dense &a, const dense &b) {
  return {a.rows, b.columns, [&](size i, size j) {
            number sum = 0;
            for (size l = 0; l < a.columns; ++l) sum += a(i, l) * b(l, j);
            return sum;
          }};
}
inline dense operator*(number factor, const dense &a) {
  return {a.rows, a.columns, [&](size i, size j) { return factor * a(i, j); }};
}
inline dense operator+(const dense &a, const dense &b) {
  return {a.rows, a.columns, [&](size i, size j) { return a(i, j) + b(i, j); }};
}
/// Zero more than `below` under the diagonal, or more than `above` over it.
inline dense banded(const dense &a, size below, size above) {
  return {a.rows, a.columns,
          [&](size i, size j) { return i - j <= below && j - i <= above ? a(i, j) : 0; }};
}
/// Symmetric for T, and Hermitian for C.
inline dense mirrored(const dense &a, transpose trans) { return a + op(trans, a); }
inline dense triangular(size n, uplo part, diag unit, size k) {
  const dense a = banded(any(n, n), part == uplo::L ? k : 0, part == uplo::U ? k : 0);
  return {n, n, [&](size i, size j) {
            return i != j ? a(i, j) : unit == diag::U ? 1 : a(i, j) + 8.0;
          }};
}

struct storage {
  /// The leading dimension or the increment.
  size step;
  size length;
  /// Negative for an element that is not stored.
  std::function<size(size, size)> place;
};

inline storage strided(size n, size increment) {
  return {increment, n * std::abs(increment) + 1,
          [=](size i, size) { return (increment < 0 ? i + 1 - n : i) * increment; }};
}
inline storage full(size rows, size columns, size padding = 2, size spacing = 1) {
  const bool by_row = g_is_row_major;
  const size leading = (by_row ? columns : rows) * spacing + padding;
  return {leading, leading * (by_row ? rows : columns) + 1, [=](size i, size j) {
            return by_row ? i * leading + j * spacing : i * spacing + j * leading;
          }};
}
inline storage band(size rows, size columns, size below, size above) {
  const size leading = below + above + 2;
  return {leading, leading * std::max(rows, columns), [=](size i, size j) {
            if (i - j > below || j - i > above) return size{-1};
            return g_is_row_major ? i * leading + below + j - i : j * leading + above + i - j;
          }};
}
inline storage band(size n, uplo part, size k) {
  return band(n, n, part == uplo::L ? k : 0, part == uplo::U ? k : 0);
}
inline storage packed(size n, uplo part) {
  return {0, n * (n + 1) / 2 + 1, [=](size i, size j) {
            if (part == uplo::U ? i > j : i < j) return size{-1};
            if (g_is_row_major) std::swap(i, j);
            return i <= j && (part == uplo::U) != g_is_row_major ? i + j * (j + 1) / 2
                                                                 : i + j * (2 * n - j - 1) / 2;
          }};
}
/// Leaves out the other triangle, and a unit diagonal.
inline storage only(uplo part, const storage &whole, diag unit = diag::N) {
  return {whole.step, whole.length, [=](size i, size j) {
            const bool is_out = i == j ? unit == diag::U : (part == uplo::U) != (i < j);
            return is_out ? -1 : whole.place(i, j);
          }};
}

/// The entries one after another, with a number in every gap that spoils any sum that reads it.
inline std::vector<number> image(const std::vector<dense> &entries, const storage &how) {
  std::vector<number> all(how.length * entries.size(), 77);
  size first = 0;
  for (const dense &entry : entries) {
    for (size i = 0; i < entry.rows; ++i)
      for (size j = 0; j < entry.columns; ++j)
        if (const size place = how.place(i, j); place >= 0) all.at(first + place) = entry(i, j);
    first += how.length;
  }
  return all;
}

inline void compare(const char *what, const std::vector<number> &got,
                    const std::vector<number> &want, double tolerance) {
  for (std::size_t i = 0; i < want.size(); ++i)
    if (!(std::abs(got[i] - want[i]) <= tolerance * (1 + std::abs(want[i])))) {
      std::cerr << what << ", " << g_case << (g_is_row_major ? ", row-major" : "") << ": element "
                << i << " is " << got[i] << ", want " << want[i] << '\n';
      ++g_failures;
      return;
    }
}

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<std::complex<T>> = true;

template <class T> T as(number value) {
  if constexpr (is_complex<T>)
    return T(value);
  else if constexpr (std::is_class_v<T>)
    return static_cast<float>(value.real());
  else
    return static_cast<T>(value.real());
}

/// An array in the device's memory, or in a buffer.
template <class T, bool InBuffer = false> class held {
public:
  held(const dense &value, const storage &how) : held(std::vector{value}, how) {}
  explicit held(number value) : held(single(value), strided(1, 1)) {}
  held(const std::vector<dense> &entries, const storage &how)
      : step(how.step), stride(how.length), m_how(how), m_count(how.length * entries.size()) {
    std::vector<T> host;
    for (const number each : image(entries, how)) host.push_back(as<T>(each));
    if constexpr (InBuffer) {
      m_buffer = sycl::buffer<T>(host.begin(), host.end());
    } else {
      m_first = sycl::malloc_device<T>(m_count, g_queue);
      g_queue.copy(host.data(), m_first, m_count).wait();
    }
  }
  held(const held &) = delete;
  held &operator=(const held &) = delete;
  ~held() { sycl::free(m_first, g_queue); }

  auto &operator*() {
    if constexpr (InBuffer)
      return m_buffer;
    else
      return m_first;
  }

  std::vector<number> read() {
    g_queue.wait_and_throw();
    std::vector<T> host(m_count);
    if constexpr (InBuffer)
      std::copy_n(m_buffer.get_host_access().begin(), m_count, host.begin());
    else
      g_queue.copy(m_first, host.data(), m_count).wait();
    std::vector<number> all;
    for (const T each : host)
      if constexpr (is_complex<T>)
        all.emplace_back(each);
      else
        all.emplace_back(static_cast<double>(each));
    return all;
  }
  /// Also that the gaps are untouched.
  void expect(const char *what, const std::vector<dense> &entries, double tolerance = 0) {
    compare(what, read(), image(entries, m_how), tolerance);
  }
  void expect(const char *what, const dense &want, double tolerance = 0) {
    expect(what, std::vector{want}, tolerance);
  }

  const size step, stride;

private:
  storage m_how;
  std::size_t m_count;
  T *m_first = nullptr;
  sycl::buffer<T> m_buffer{sycl::range(1)};
};

/// For results that are rounded: roots, and quotients.
template <class T> double rounding() {
  return 64 * std::numeric_limits<decltype(std::abs(T()))>::epsilon();
}

/// Runs `test` in both layouts.
template <class T> void run(const char *name, void (*test)()) {
  g_is_complex = is_complex<T>;
  g_case = name;
  if (std::is_same_v<T, double> || std::is_same_v<T, number>)
    if (!g_queue.get_device().has(sycl::aspect::fp64)) return;
  for (const bool by_row : {false, true}) {
    g_is_row_major = by_row;
    try {
      test();
    } catch (const std::exception &error) {
      std::cerr << name << " threw: " << error.what() << '\n';
      ++g_failures;
    }
  }
}

/// A factor that is not 0 or 1, and is complex where it may be.
inline number factor(double real) { return {real, g_is_complex ? 1.0 : 0.0}; }

} // namespace blas_test

/// Calls a routine in the current layout.
#define BLAS(name, ...)                                                                            \
  (g_is_row_major ? blas::row_major::name(g_queue, __VA_ARGS__)                                    \
                  : blas::column_major::name(g_queue, __VA_ARGS__))
#define RUN(test, type, ...) run<type>(#test " of " #type " " #__VA_ARGS__, test<type, __VA_ARGS__>)
