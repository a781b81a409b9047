// BUILD: -O0 -qmkl
// Each routine of levels 1 to 3, against its definition.
// NOT ON x86_64-w64-mingw32: Debian has no OpenBLAS for Windows
#include "blas_reference.hpp"

namespace {

using namespace blas_test;
using complex_float = std::complex<float>;
constexpr auto N = transpose::N, Tr = transpose::T, C = transpose::C;
constexpr std::pair<size, size> increments[] = {{1, 1}, {-2, 3}};
constexpr uplo parts[] = {uplo::U, uplo::L};

template <class T> using real_of = decltype(std::abs(T()));

/// `real_name` and `complex_name` take the same arguments.
#define EITHER(real_name, complex_name, ...)                                                       \
  if constexpr (is_complex<T>)                                                                     \
    BLAS(complex_name, __VA_ARGS__);                                                               \
  else                                                                                             \
    BLAS(real_name, __VA_ARGS__)

template <class T, bool B> void vectors() {
  const number alpha = factor(2), beta = factor(-3);
  for (const size n : {0, 1, 37})
    for (const auto &[incx, incy] : increments) {
      dense u = any(n), v = any(n);
      held<T, B> x(u, strided(n, incx)), y(v, strided(n, incy)), product(5);
      BLAS(axpy, n, as<T>(alpha), *x, incx, *y, incy);
      y.expect("axpy", v = alpha * u + v);
      BLAS(axpby, n, as<T>(alpha), *x, incx, as<T>(beta), *y, incy);
      y.expect("axpby", v = alpha * u + beta * v);
      EITHER(dot, dotc, n, *x, incx, *y, incy, *product);
      product.expect("dot", op(C, u) * v);
      EITHER(dot, dotu, n, *x, incx, *y, incy, *product);
      product.expect("dotu", op(Tr, u) * v);
      BLAS(scal, n, as<T>(alpha), *x, incx);
      x.expect("scal", u = alpha * u);
      BLAS(scal, n, -2, *x, incx);
      x.expect("scal by a real", u = -2 * u);
      BLAS(swap, n, *x, incx, *y, incy);
      std::swap(u, v);
      x.expect("swap", u), y.expect("swap", v);
      const auto check_rotation = [&](const char *what, number sine) {
        const dense first = 2 * u + sine * v;
        y.expect(what, v = 2 * v + -std::conj(sine) * u), x.expect(what, u = first);
      };
      BLAS(rot, n, *x, incx, *y, incy, 2, as<T>(beta));
      check_rotation("rot", beta);
      BLAS(rot, n, *x, incx, *y, incy, 2, 0.5);
      check_rotation("rot by a real", 0.5);
      BLAS(copy, n, *x, incx, *y, incy);
      y.expect("copy", u);
    }
}

template <class T, bool B> void norms() {
  for (const size n : {0, 1, 37})
    for (const size incx : {1, 3, -2}) {
      const dense u = any(n);
      std::vector<double> sizes;
      sizes.reserve(n);
      for (const number each : u.elements)
        sizes.push_back(std::abs(each.real()) + std::abs(each.imag()));
      held<T, B> x(u, strided(n, incx));
      held<real_of<T>, B> total(5);
      BLAS(asum, n, *x, incx, *total);
      total.expect("asum", single(std::accumulate(sizes.begin(), sizes.end(), 0.0)));
      BLAS(nrm2, n, *x, incx, *total);
      total.expect("nrm2", single(std::sqrt((op(C, u) * u)(0, 0))), rounding<T>());
      const auto position = [&](auto found, int base) {
        return single(n == 0 || incx < 0 ? 0 : static_cast<double>(found - sizes.begin() + base));
      };
      held<std::int64_t, B> wide(5);
      held<std::int32_t, B> narrow(5);
      BLAS(iamax, n, *x, incx, *wide);
      wide.expect("iamax", position(std::max_element(sizes.begin(), sizes.end()), 0));
      BLAS(iamin, n, *x, incx, *narrow, index_base::one);
      narrow.expect("iamin", position(std::min_element(sizes.begin(), sizes.end()), 1));
    }
}

template <class T, bool B> void rotations() {
  const number f = factor(3), g = -factor(2);
  held<T, B> a(f), b(g), s(0);
  held<real_of<T>, B> c(0);
  BLAS(rotg, *a, *b, *c, *s);
  const number cosine = c.read()[0], sine = s.read()[0];
  compare("rotg", {cosine * f + sine * g, cosine * g, cosine * cosine + std::norm(sine)},
          {a.read()[0], std::conj(sine) * f, 1}, rounding<T>());

  if constexpr (!is_complex<T>) {
    held<T, B> d1(4), d2(1), x1(3), param(any(5), strided(5, 1));
    BLAS(rotmg, *d1, *d2, *x1, 2, *param);
    g_queue.wait();
    held<T, B> x(3), y(2);
    BLAS(rotm, 1, *x, 1, *y, 1, *param);
    const number kept = x1.read()[0];
    compare("rotmg", {x.read()[0], y.read()[0], d1.read()[0] * kept * kept}, {kept, 0, 40},
            rounding<T>());

    const dense h(5, 1, [](size i, size) { return i == 0 ? -1 : static_cast<double>(i); });
    const dense u = any(9), v = any(9);
    held<T, B> whole(h, strided(5, 1)), p(u, strided(9, -2)), q(v, strided(9, 1));
    BLAS(rotm, 9, *p, -2, *q, 1, *whole);
    p.expect("rotm", u + 3 * v), q.expect("rotm", 2 * u + 4 * v);
  }
}

template <class T, bool B> void general_level_2() {
  constexpr size m = 7, n = 5;
  const number alpha = factor(2), beta = factor(-3);
  for (const auto &[incx, incy] : increments) {
    const dense g = banded(any(m, n), 3, 1);
    held<T, B> a(g, full(m, n)), bands(g, band(m, n, 3, 1));
    for (const transpose trans : transposes) {
      const dense turned = op(trans, g), u = any(turned.columns);
      dense v = any(turned.rows);
      held<T, B> x(u, strided(u.rows, incx)), y(v, strided(v.rows, incy));
      BLAS(gemv, trans, m, n, as<T>(alpha), *a, a.step, *x, incx, as<T>(beta), *y, incy);
      y.expect("gemv", v = alpha * turned * u + beta * v);
      BLAS(gbmv, trans, m, n, 3, 1, as<T>(alpha), *bands, bands.step, *x, incx, as<T>(beta), *y,
           incy);
      y.expect("gbmv", alpha * turned * u + beta * v);
    }
    const dense u = any(m), v = any(n);
    held<T, B> x(u, strided(m, incx)), y(v, strided(n, incy));
    EITHER(ger, geru, m, n, as<T>(alpha), *x, incx, *y, incy, *a, a.step);
    a.expect("geru", g + alpha * u * op(Tr, v));
    EITHER(ger, gerc, m, n, as<T>(beta), *x, incx, *y, incy, *a, a.step);
    a.expect("gerc", g + alpha * u * op(Tr, v) + beta * u * op(C, v));
  }
}

template <class T, bool B> void symmetric_level_2() {
  constexpr size n = 7, k = 2;
  const number alpha = factor(2), beta = factor(-3);
  const T p = as<T>(alpha), q = as<T>(beta);
  for (const auto &[incx, incy] : increments)
    for (const uplo part : parts) {
      dense h = banded(mirrored(any(n, n), C), k, k), s = mirrored(any(n, n), Tr), v = any(n);
      const dense u = any(n);
      held<T, B> a(h, only(part, full(n, n))), bands(h, band(n, part, k)), pack(h, packed(n, part));
      held<T, B> plain(s, only(part, full(n, n))), x(u, strided(n, incx)), y(v, strided(n, incy));
      EITHER(symv, hemv, part, n, p, *a, a.step, *x, incx, q, *y, incy);
      y.expect("hemv", v = alpha * h * u + beta * v);
      EITHER(sbmv, hbmv, part, n, k, p, *bands, bands.step, *x, incx, q, *y, incy);
      y.expect("hbmv", v = alpha * h * u + beta * v);
      EITHER(spmv, hpmv, part, n, p, *pack, *x, incx, q, *y, incy);
      y.expect("hpmv", v = alpha * h * u + beta * v);
      BLAS(symv, part, n, p, *plain, plain.step, *x, incx, q, *y, incy);
      y.expect("symv", v = alpha * s * u + beta * v);

      EITHER(syr, her, part, n, 2, *x, incx, *a, a.step);
      EITHER(spr, hpr, part, n, 2, *x, incx, *pack);
      a.expect("her", h = h + 2 * u * op(C, u)), pack.expect("hpr", h);
      EITHER(syr2, her2, part, n, p, *x, incx, *y, incy, *a, a.step);
      EITHER(spr2, hpr2, part, n, p, *x, incx, *y, incy, *pack);
      a.expect("her2", h = h + mirrored(alpha * u * op(C, v), C)), pack.expect("hpr2", h);
      BLAS(syr, part, n, p, *x, incx, *plain, plain.step);
      plain.expect("syr", s = s + alpha * u * op(Tr, u));
      BLAS(syr2, part, n, p, *x, incx, *y, incy, *plain, plain.step);
      plain.expect("syr2", s + mirrored(alpha * u * op(Tr, v), Tr));
    }
}

template <class T, bool B> void triangles() {
  constexpr size n = 5, k = 2;
  const number alpha = factor(2), beta = factor(-3);
  const double tolerance = rounding<T>();
  for (const uplo part : parts)
    for (const transpose trans : transposes)
      for (const diag unit : {diag::N, diag::U}) {
        const size incx = unit == diag::U ? -2 : 1;
        const dense t = triangular(n, part, unit, k), turned = op(trans, t), u = any(n);
        held<T, B> a(t, only(part, full(n, n), unit)), bands(t, only(part, band(n, part, k), unit));
        held<T, B> pack(t, only(part, packed(n, part), unit));
        held<T, B> x(u, strided(n, incx)), y(u, strided(n, incx)), z(u, strided(n, incx));
        BLAS(trmv, part, trans, unit, n, *a, a.step, *x, incx);
        BLAS(tbmv, part, trans, unit, n, k, *bands, bands.step, *y, incx);
        BLAS(tpmv, part, trans, unit, n, *pack, *z, incx);
        x.expect("trmv", turned * u), y.expect("tbmv", turned * u), z.expect("tpmv", turned * u);
        BLAS(trsv, part, trans, unit, n, *a, a.step, *x, incx);
        BLAS(tbsv, part, trans, unit, n, k, *bands, bands.step, *y, incx);
        BLAS(tpsv, part, trans, unit, n, *pack, *z, incx);
        x.expect("trsv", u, tolerance), y.expect("tbsv", u, tolerance),
            z.expect("tpsv", u, tolerance);

        for (const side where : {side::L, side::R}) {
          const size rows = where == side::L ? n : 3, columns = where == side::L ? 3 : n;
          const dense g = any(rows, columns), before = any(rows, columns);
          const dense product = alpha * (where == side::L ? turned * g : g * turned);
          held<T, B> b(g, full(rows, columns)), c(before, full(rows, columns, 1));
          BLAS(trmm, where, part, trans, unit, rows, columns, as<T>(alpha), *a, a.step, *b, b.step,
               as<T>(beta), *c, c.step);
          c.expect("trmm into c", product + beta * before);
          BLAS(trmm, where, part, trans, unit, rows, columns, as<T>(alpha), *a, a.step, *b, b.step);
          b.expect("trmm", product);
          BLAS(trsm, where, part, trans, unit, rows, columns, 0.5, *a, a.step, *b, b.step, 0, *c,
               c.step);
          c.expect("trsm into c", 0.5 * alpha * g, tolerance);
          BLAS(trsm, where, part, trans, unit, rows, columns, -1, *a, a.step, *b, b.step);
          b.expect("trsm", -alpha * g, tolerance);
        }
      }
}

template <class T, bool B> held<T, B> stored_for(transpose trans, const dense &wanted) {
  const dense stored = op(trans, wanted);
  return {stored, full(stored.rows, stored.columns)};
}

template <class T, bool B> void products() {
  const number alpha = factor(2), beta = factor(-3);
  const T p = as<T>(alpha), q = as<T>(beta);
  for (const size k : {0, 3})
    for (const transpose transa : transposes)
      for (const transpose transb : transposes) {
        constexpr size m = 7, n = 5;
        const dense g = any(m, k), h = any(k, m), before = any(m, n), square = any(m, m);
        const dense narrow(k, n, h);
        auto a = stored_for<T, B>(transa, g), b = stored_for<T, B>(transb, h);
        held<T, B> c(before, full(m, n));
        BLAS(gemm, transa, transb, m, n, k, p, *a, a.step, *b, b.step, q, *c, c.step);
        c.expect("gemm", alpha * g * narrow + beta * before);
        const uplo part = transa == transb ? uplo::U : uplo::L;
        held<T, B> half(square, only(part, full(m, m)));
        BLAS(gemmt, part, transa, transb, m, k, p, *a, a.step, *b, b.step, q, *half, half.step);
        half.expect("gemmt", alpha * g * h + beta * square);
      }
}

template <class T, bool B> void symmetric_products() {
  constexpr size n = 7, k = 3;
  const number alpha = factor(2), beta = factor(-3);
  const T p = as<T>(alpha), q = as<T>(beta);
  for (const uplo part : parts)
    for (const bool is_first : {true, false}) {
      dense s = mirrored(any(n, n), Tr), h = mirrored(any(n, n), C);
      held<T, B> plain(s, only(part, full(n, n))), conjugate(h, only(part, full(n, n)));
      const side where = is_first ? side::L : side::R;
      const size rows = is_first ? n : k, columns = is_first ? k : n;
      const dense g = any(rows, columns), f = any(rows, columns);
      held<T, B> a(g, full(rows, columns)), b(f, full(rows, columns, 1)), c(f, full(rows, columns));
      BLAS(symm, where, part, rows, columns, p, *plain, plain.step, *a, a.step, q, *c, c.step);
      c.expect("symm", alpha * (is_first ? s * g : g * s) + beta * f);
      EITHER(symm, hemm, where, part, rows, columns, p, *conjugate, conjugate.step, *a, a.step, 0,
             *c, c.step);
      c.expect("hemm", alpha * (is_first ? h * g : g * h));

      transpose trans = is_first ? N : Tr;
      BLAS(syrk, part, trans, n, k, p, *a, a.step, q, *plain, plain.step);
      plain.expect("syrk", s = alpha * op(trans, g) * op(Tr, op(trans, g)) + beta * s);
      BLAS(syr2k, part, trans, n, k, p, *a, a.step, *b, b.step, q, *plain, plain.step);
      plain.expect("syr2k", mirrored(alpha * op(trans, g) * op(Tr, op(trans, f)), Tr) + beta * s);
      trans = is_first ? N : C;
      EITHER(syrk, herk, part, trans, n, k, 2, *a, a.step, -3, *conjugate, conjugate.step);
      conjugate.expect("herk", h = 2 * op(trans, g) * op(C, op(trans, g)) + -3 * h);
      EITHER(syr2k, her2k, part, trans, n, k, p, *a, a.step, *b, b.step, -3, *conjugate,
             conjugate.step);
      conjugate.expect("her2k", mirrored(alpha * op(trans, g) * op(C, op(trans, f)), C) + -3 * h);
    }
}

template <class T, bool B> void whole_matrices() {
  constexpr size m = 37, n = 35;
  const number alpha = factor(2), beta = factor(-3);
  const T p = as<T>(alpha), q = as<T>(beta);
  const dense g = any(m, n);
  held<T, B> a(g, full(m, n)), spaced(g, full(m, n, 1, 2));
  for (const transpose trans : transposes) {
    const dense turned = op(trans, g), other = any(turned.rows, turned.columns);
    const storage result = full(turned.rows, turned.columns, 3);
    held<T, B> b(other, result), wide(other, full(turned.rows, turned.columns, 0, 3));
    BLAS(omatadd, trans, N, turned.rows, turned.columns, p, *a, a.step, q, *b, b.step, *b, b.step);
    b.expect("omatadd", alpha * turned + beta * other);
    BLAS(omatadd, trans, trans, turned.rows, turned.columns, 0, *a, a.step, q, *a, a.step, *b,
         b.step);
    b.expect("omatadd of one term", beta * turned);
    BLAS(omatcopy, trans, m, n, p, *a, a.step, *b, b.step);
    b.expect("omatcopy", alpha * turned);
    BLAS(omatcopy2, trans, m, n, p, *spaced, spaced.step, 2, *wide, wide.step, 3);
    wide.expect("omatcopy2", alpha * turned);
    held<T, B> both(g, full(m, n, 0));
    const storage tight = full(turned.rows, turned.columns, 0);
    BLAS(imatcopy, trans, m, n, p, *both, both.step, tight.step);
    compare("imatcopy", both.read(), image({alpha * turned}, tight), 0);
  }
  for (const side where : {side::L, side::R})
    for (const size incx : {1, -2}) {
      const dense u = any(where == side::L ? m : n);
      held<T, B> x(u, strided(u.rows, incx)), c(g, full(m, n, 1));
      BLAS(dgmm, where, m, n, *a, a.step, *x, incx, *c, c.step);
      c.expect("dgmm", dense(m, n, [&](size i, size j) {
                 return g(i, j) * u(where == side::L ? i : j, 0);
               }));
    }
}

template <class T, bool B> void everything() {
  vectors<T, B>(), norms<T, B>(), rotations<T, B>();
  general_level_2<T, B>(), symmetric_level_2<T, B>(), triangles<T, B>();
  products<T, B>(), symmetric_products<T, B>(), whole_matrices<T, B>();
}

} // namespace

int main() {
  RUN(everything, float, false);
  RUN(everything, complex_float, false);
  RUN(everything, double, true);
  RUN(everything, number, true);
  return g_failures == 0 ? 0 : 1;
}
