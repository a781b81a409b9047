// Sparse matrices for tests, with a dense reference. Values are small integers, so sums and
// products are exact in every type and in any order.
#pragma once

#include "check.hpp"

#include <oneapi/mkl/spblas.hpp>

#include <random>

namespace test {

namespace mkl = oneapi::mkl;
namespace sparse = mkl::sparse;
using number = std::complex<double>;
using numbers = std::vector<number>;
using mkl::diag, mkl::index_base, mkl::layout, mkl::transpose, mkl::uplo;

inline std::string latest_error;

/// Out of order, so that every dependency counts.
inline sycl::queue &unordered() {
  static sycl::queue queue([](const sycl::exception_list &errors) {
    for (const std::exception_ptr &each : errors) try {
        std::rethrow_exception(each);
      } catch (const std::exception &error) {
        latest_error = error.what();
      }
  });
  return queue;
}

inline std::mt19937 dice; // NOLINT(bugprone-random-generator-seed): runs must repeat

template <class T> T as(number value) {
  if constexpr (std::is_floating_point_v<T>)
    return T(value.real());
  else
    return T(value);
}

template <class T> numbers random_numbers(std::size_t count) {
  numbers all(count);
  for (number &each : all) each = as<T>({dice() % 7 - 3.0, dice() % 5 - 2.0});
  return all;
}

/// An array in the device's memory.
template <class T> class array {
public:
  template <class From> explicit array(const std::vector<From> &values) : m_size(values.size()) {
    std::vector<T> converted;
    for (const From &each : values) {
      if constexpr (std::is_integral_v<T>)
        converted.push_back(each);
      else
        converted.push_back(as<T>(each));
    }
    if (m_size != 0) unordered().copy(converted.data(), get(), m_size).wait();
  }

  T *get() const { return m_first.get(); }
  std::vector<T> read(const sycl::event &after = {}) const {
    std::vector<T> copy(m_size);
    if (m_size != 0) unordered().copy(get(), copy.data(), m_size, after).wait();
    return copy;
  }

private:
  std::size_t m_size;
  std::shared_ptr<T> m_first{sycl::malloc_device<T>(m_size, unordered()),
                             [](T *first) { sycl::free(first, unordered()); }};
};

struct dense {
  dense(int rows, int columns) : rows(rows), columns(columns), all(rows * columns) {}
  number &operator()(int row, int column) { return all.at(row * columns + column); }
  number operator()(int row, int column) const { return all.at(row * columns + column); }

  template <class Element> static dense from(int rows, int columns, Element element) {
    dense result(rows, columns);
    for (int row = 0; row < rows; ++row)
      for (int column = 0; column < columns; ++column) result(row, column) = element(row, column);
    return result;
  }

  dense after(transpose op) const {
    if (op == transpose::N) return *this;
    return from(columns, rows, [&](int i, int j) {
      return op == transpose::C ? std::conj((*this)(j, i)) : (*this)(j, i);
    });
  }

  dense seen_as(sparse::matrix_descr part, uplo triangle, diag diagonal = diag::N) const {
    using kind = sparse::matrix_descr;
    return from(rows, columns, [&](int i, int j) -> number {
      if (i == j) return diagonal == diag::U ? 1 : (*this)(i, j);
      if (part == kind::diagonal) return 0;
      if (part == kind::general || (j < i) == (triangle == uplo::L)) return (*this)(i, j);
      if (part == kind::triangular) return 0;
      return part == kind::hermitian ? std::conj((*this)(j, i)) : (*this)(j, i);
    });
  }

  dense operator*(const dense &other) const {
    return from(rows, other.columns, [&](int i, int j) {
      number sum;
      for (int k = 0; k < columns; ++k) sum += (*this)(i, k) * other(k, j);
      return sum;
    });
  }

  int rows, columns;
  numbers all;
};

inline dense combined(number alpha, const dense &a, number beta, const dense &b) {
  return dense::from(a.rows, a.columns,
                     [&](int i, int j) { return alpha * a(i, j) + beta * b(i, j); });
}

template <class T> dense random_dense(int rows, int columns) {
  dense result(rows, columns);
  result.all = random_numbers<T>(result.all.size());
  return result;
}

/// Every fifth row is empty, apart from a diagonal if there is one. That dominates its row.
template <class T> dense random_sparse(int rows, int columns, bool has_diagonal = false) {
  return dense::from(rows, columns, [&](int i, int j) {
    if (has_diagonal && i == j) return number(as<T>({32, 8}));
    return i % 5 != 2 && dice() % 6 == 0 ? random_numbers<T>(1)[0] : 0;
  });
}

/// `values` in memory, with 99 in the gaps.
inline numbers laid_out(const dense &values, layout order, int leading) {
  const bool by_rows = order == layout::row_major;
  numbers all(leading * (by_rows ? values.rows : values.columns), 99);
  for (int i = 0; i < values.rows; ++i)
    for (int j = 0; j < values.columns; ++j)
      all.at(by_rows ? i * leading + j : j * leading + i) = values(i, j);
  return all;
}

enum class form { csr, counted_csr, coo, sorted_coo };

/// A matrix's arrays on the host, in no order that the form does not need.
struct entries {
  entries(const dense &matrix, form kind, index_base base) {
    std::vector<std::pair<int, int>> places;
    for (int i = 0; i < matrix.rows; ++i)
      for (int j = 0; j < matrix.columns; ++j)
        if (matrix(i, j) != 0.0) places.emplace_back(i, j);
    if (kind != form::sorted_coo) std::shuffle(places.begin(), places.end(), dice);
    if (kind < form::coo) {
      std::stable_sort(places.begin(), places.end(),
                       [](auto a, auto b) { return a.first < b.first; });
      rows.assign(matrix.rows + 1, int(base));
    }
    for (const auto &[i, j] : places) {
      for (int later = i + 1; kind < form::coo && later <= matrix.rows; ++later) ++rows[later];
      if (kind >= form::coo) rows.push_back(i + int(base));
      columns.push_back(j + int(base));
      values.push_back(matrix(i, j));
    }
  }

  std::vector<int> rows, columns;
  numbers values;
};

template <class T, class Index> struct matrix {
  matrix(const dense &model, form kind, index_base base)
      : matrix(model.rows, model.columns, kind, base, entries(model, kind, base)) {}
  /// For a routine to fill.
  matrix(int height, int width, form kind, index_base base, std::size_t count)
      : height(height), width(width), kind(kind), base(base),
        rows(std::vector(kind < form::coo ? height + 1 : count, -7)),
        columns(std::vector(count, -7)), values(numbers(count, -7)) {
    attach(count);
  }
  matrix(int height, int width, form kind, index_base base, const entries &given)
      : height(height), width(width), kind(kind), base(base), rows(given.rows),
        columns(given.columns), values(given.values) {
    attach(given.values.size());
  }
  matrix(const matrix &) = delete;
  ~matrix() { sparse::release_matrix_handle(unordered(), &handle).wait(); }

  void attach(std::int64_t count) {
    if (!handle) sparse::init_matrix_handle(&handle);
    sycl::queue &queue = unordered();
    Index *const down = rows.get(), *const across = columns.get();
    if (kind == form::csr)
      sparse::set_csr_data(queue, handle, height, width, base, down, across, values.get());
    else if (kind == form::counted_csr)
      sparse::set_csr_data(queue, handle, height, width, count, base, down, across, values.get());
    else
      sparse::set_coo_data(queue, handle, height, width, count, base, down, across, values.get());
    if (kind == form::sorted_coo) sparse::set_matrix_property(handle, sparse::property::sorted);
  }

  /// What the arrays hold now.
  dense read(const sycl::event &after, bool must_be_sorted) const {
    const auto down = rows.read(after), across = columns.read(after);
    const auto stored = values.read(after);
    const int first = int(base);
    if (kind < form::coo) CHECK(down[0] == first && down.back() == Index(stored.size() + first));
    dense result(height, width);
    std::pair previous(-1, -1);
    for (std::size_t place = 0; place < stored.size(); ++place) {
      const int row =
          kind >= form::coo
              ? down[place] - first
              : std::upper_bound(down.begin(), down.end(), place + first) - down.begin() - 1;
      const std::pair<int, int> at(row, across[place] - first);
      CHECK(!must_be_sorted || std::exchange(previous, at) < at);
      result(at.first, at.second) += stored[place];
    }
    return result;
  }

  int height, width;
  form kind;
  index_base base;
  array<Index> rows, columns;
  array<T> values;
  sparse::matrix_handle_t handle = nullptr;
};

/// Says which case failed, and lets the others run.
inline std::string situation;
inline int failures = 0;

template <class T>
void compare(const char *what, const std::vector<T> &got, const numbers &want, double slack = 0) {
  unordered().throw_asynchronous();
  std::string fault = std::exchange(latest_error, {});
  for (std::size_t i = 0; fault.empty() && i < want.size(); ++i)
    if (!(std::abs(number(got.at(i)) - want[i]) <= slack))
      fault = text_of("element ", i, " is ", got[i], ", want ", want[i]);
  if (fault.empty()) return;
  std::cerr << what << ", " << situation << ": " << fault << '\n';
  ++failures;
}

} // namespace test
