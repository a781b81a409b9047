#include "libraries/math/blas/steps.hpp"

#include <cstring>

namespace sheaf::math::blas {
namespace {

constinit const function geam{"%geam"}, pack_triangle{"%trttp"}, unpack_triangle{"%tpttr"};

/// Tiles are narrow where a transposition strides through memory, and long where nothing does.
struct tiling {
  index rows, columns;
};

template <class Element>
void for_each_element(index m, index n, bool transposes, const Element &visit) {
  const tiling tile = transposes ? tiling{32, 32} : tiling{4096, std::max<index>(4096 / m, 1)};
  const index down = (m - 1) / tile.rows + 1, across = (n - 1) / tile.columns + 1;
  share_columns(std::min(m, tile.rows) * tile.columns, down * across, [&](index first, index end) {
    const Element own = visit; // The loop's stores cannot change a copy, so it stays in registers.
    for (index each = first; each < end; ++each) {
      const index top = each % down * tile.rows, left = each / down * tile.columns;
      const index bottom = std::min(top + tile.rows, m), right = std::min(left + tile.columns, n);
      for (index j = left; j < right; ++j)
        for (index i = top; i < bottom; ++i) own(i, j);
    }
  });
}

template <class T> class typed_view {
public:
  explicit typed_view(const matrix_view &view)
      : m_first(static_cast<T *>(view.first)), m_down(view.spacing), m_across(view.leading),
        m_conjugates(view.trans == transpose::conjtrans) {
    if (view.trans != transpose::nontrans) std::swap(m_down, m_across);
  }

  T &at(index i, index j) const { return m_first[i * m_down + j * m_across]; }
  T operator()(index i, index j) const {
    if constexpr (std::is_class_v<T>)
      if (m_conjugates) return std::conj(at(i, j));
    return at(i, j);
  }

private:
  T *m_first;
  index m_down, m_across;
  bool m_conjugates;
};

template <class T> T as(number value) {
  if constexpr (std::is_class_v<T>)
    return T(value);
  else
    return static_cast<T>(value.real());
}

template <class T>
void combine_on_host(index m, index n, T alpha, const matrix_view &a, T beta, const matrix_view &b,
                     const matrix_view &c) {
  const bool has_a = a.first && alpha != T(0), has_b = b.first && beta != T(0);
  if (has_b && !has_a) return combine_on_host(m, n, beta, b, T(0), {}, c);
  const typed_view<T> x(a), y(b), z(c);
  const bool transposes = a.trans != transpose::nontrans || b.trans != transpose::nontrans;
  const auto fill = [&](auto value) {
    for_each_element(m, n, transposes, [=](index i, index j) { z.at(i, j) = value(i, j); });
  };
  if (!has_a)
    fill([](index, index) { return T(0); });
  else if (has_b)
    fill([=](index i, index j) { return times(alpha, x(i, j)) + times(beta, y(i, j)); });
  else if (alpha == T(1))
    fill(x);
  else
    fill([=](index i, index j) { return times(alpha, x(i, j)); });
}

/// For one column of a 16-bit type, a piece at a time.
void combine_halves(element type, index m, float alpha, const matrix_view &a, float beta,
                    const matrix_view &b, const matrix_view &c) {
  constexpr index piece = 1024;
  share_columns(piece, (m - 1) / piece + 1, [&](index first, index end) {
    std::array<float, piece> x{}, y{};
    for (index top = first * piece; top < std::min(end * piece, m); top += piece) {
      const index count = std::min(piece, m - top);
      const auto start = [&](const matrix_view &of) {
        return advance(type, of.first, top * of.spacing);
      };
      if (alpha != 0) widen(type, start(a), a.spacing, element::f32, x.data(), count);
      if (b.first) widen(type, start(b), b.spacing, element::f32, y.data(), count);
      for (index i = 0; i < count; ++i) x[i] = alpha * x[i] + beta * y[i];
      narrow(element::f32, x.data(), type, start(c), c.spacing, count);
    }
  });
}

} // namespace

void *first_element(engine &on, const slot &vector) {
  return advance(vector.type, on[vector], vector.step < 0 ? (1 - vector.columns) * vector.step : 0);
}

void *gathered(engine &on, const slot &vector) {
  void *const copy = on.scratch(vector.type, vector.columns);
  on.call_on_vectors(function::of(op::copy), vector.type, vector.columns, on[vector], vector.step,
                     copy, index{1});
  return copy;
}

void conjugate(engine &on, element type, index n, void *first, index increment) {
  const element part = real_type(type);
  on.call_on_vectors(function::of(op::scal), part, n, coefficient(part, -1),
                     advance(part, first, 1), 2 * std::abs(increment));
}

void *gathered_conjugate(engine &on, const slot &vector) {
  void *const copy = gathered(on, vector);
  conjugate(on, vector.type, vector.columns, copy, 1);
  return copy;
}

void combine(engine &on, element type, index m, index n, const coefficient &alpha,
             const matrix_view &a, const coefficient &beta, const matrix_view &b,
             const matrix_view &c) {
  if (on.is_cuda()) {
    // cuBLAS checks the shape even of a term that it does not read.
    const matrix_view &x = a.first ? a : c, &y = b.first ? b : c;
    const coefficient zero(type, 0);
    return on.call_cublas(geam, type, x.trans, y.trans, m, n, a.first ? alpha : zero, x.first,
                          x.leading, b.first ? beta : zero, y.first, y.leading, c.first, c.leading);
  }
  const number first = on.value(alpha), second = b.first ? on.value(beta) : 0;
  if (!is_standard(type))
    return combine_halves(type, m, as<float>(first), a, as<float>(second), b, c);
  with_standard_type(
      type, [&]<class T>(T) { combine_on_host(m, n, as<T>(first), a, as<T>(second), b, c); });
}

void assign(engine &on, element type, index m, index n, const matrix_view &a,
            const matrix_view &c) {
  const coefficient one(type, 1);
  combine(on, type, m, n, one, a, one, {}, c);
}

void multiply_elements(element type, index m, index n, const matrix_view &a, const matrix_view &b,
                       const matrix_view &c) {
  with_standard_type(type, [&]<class T>(T) {
    const typed_view<T> x(a), y(b), z(c);
    for_each_element(m, n, false,
                     [=](index i, index j) { z.at(i, j) = times(x.at(i, j), y.at(i, j)); });
  });
}

void copy_triangle(engine &on, element type, uplo part, index n, const matrix_view &from,
                   const matrix_view &to, void *room) {
  if (on.is_cuda()) {
    on.call_cublas(pack_triangle, type, part, n, from.first, from.leading, room);
    return on.call_cublas(unpack_triangle, type, part, n, room, to.first, to.leading);
  }
  for (index j = 0; j < n; ++j) {
    const index top = part == uplo::upper ? 0 : j, count = part == uplo::upper ? j + 1 : n - j;
    std::memcpy(advance(type, to.first, top + j * to.leading),
                advance(type, from.first, top + j * from.leading), count * bytes_of(type));
  }
}

} // namespace sheaf::math::blas
