// BUILD: -O0 -qmkl
// Each LAPACK routine in each type and form, by the equations that define its results.
// NOT ON x86_64-w64-mingw32: Debian has no OpenBLAS for Windows
#include "lapack_arrays.hpp"

namespace {

using namespace test;
using oneapi::mkl::diag, oneapi::mkl::generate, oneapi::mkl::job, oneapi::mkl::jobsvd,
    oneapi::mkl::side, oneapi::mkl::transpose, oneapi::mkl::uplo;
using matrices = std::vector<matrix>;

int g_failures = 0;

/// What does not depend on the type.
struct setting {
  sycl::queue &queue;
  form shape;
  bool is_complex;
  double epsilon;
  int64_t count = shape == form::usm || shape == form::buffer ? 1 : 3;
  std::mt19937 engine{};

  matrices each(const std::function<matrix(int64_t)> &make) const {
    matrices all;
    for (int64_t item = 0; item < count; ++item) all.push_back(make(item));
    return all;
  }

  matrices zeros(int64_t rows, int64_t columns = 1) const {
    return matrices(count, {rows, columns});
  }

  /// Multiples of 1/64, with `weight` added to the diagonal.
  matrices random(int64_t rows, int64_t columns, double weight = 0) {
    const auto draw = [&] { return static_cast<double>(engine() % 129) / 64 - 1; };
    return each([&](int64_t) {
      return made(rows, columns, [&](int64_t i, int64_t j) {
        return number{draw() + (i == j ? weight : 0), is_complex ? draw() : 0};
      });
    });
  }

  /// Well conditioned, and in need of pivoting.
  matrices invertible(int64_t order) {
    const matrices heavy = random(order, order, 6);
    return each([&](int64_t item) {
      return made(order, order,
                  [&](int64_t i, int64_t j) { return heavy[item]((i + 2) % order, j); });
    });
  }

  matrices definite(int64_t order) {
    const matrices halves = random(order, order, static_cast<double>(order));
    return each([&](int64_t item) { return halves[item] + adjoint(halves[item]); });
  }

  /// The other triangle holds what no routine may use.
  matrices stored(const matrices &full, uplo part) const {
    return each([&](int64_t item) {
      return made(full[0].rows, full[0].columns, [&](int64_t i, int64_t j) {
        return i == j || (i < j) == (part == uplo::U) ? full[item](i, j) : 55;
      });
    });
  }

  void same(const char *what, const matrix &got, const matrix &want) const {
    CHECK(got.rows == want.rows && got.columns == want.columns);
    double scale = 1;
    for (const number value : want.values) scale = std::max(scale, std::abs(value));
    for (std::size_t at = 0; at < want.values.size(); ++at) {
      if (std::abs(got.values[at] - want.values[at]) <= 100 * epsilon * scale) continue;
      std::cerr << text_of(what, " in form ", int(shape), ", epsilon ", epsilon, ", complex ",
                           is_complex, ": ", got.values[at], " at ", at, ", want ", want.values[at],
                           '\n');
      ++g_failures;
      return;
    }
  }

  void orthonormal(const char *what, const matrix &columns) const {
    same(what, adjoint(columns) * columns, identity(columns.columns));
  }

  void other_triangle_is_kept(const char *what, const matrix &got, uplo part) const {
    same(what, stored(matrices(count, got), part)[0], got);
  }

  void is_lu(const char *what, const matrix &factors, const matrix &pivots, matrix want) const {
    const int64_t steps = std::min(want.rows, want.columns);
    for (int64_t row = 0; row < pivots.rows; ++row) {
      const auto other = static_cast<int64_t>(pivots(row, 0).real()) - 1;
      CHECK(other >= row && other < want.rows);
      for (int64_t column = 0; column < want.columns; ++column)
        std::swap(want(row, column), want(other, column));
    }
    same(what,
         resized(triangle(factors, uplo::L, true), want.rows, steps) *
             resized(triangle(factors, uplo::U), steps, want.columns),
         want);
  }
};

#define FOR_EACH_ITEM for (int64_t i = 0; i < count; ++i)

template <class T> struct suite : setting {
  using real = decltype(std::abs(T()));

  template <class Element = T> arrays<Element> put(const matrices &all) { return {queue, all}; }

  void lu(int64_t m, int64_t n) {
    const matrices general = random(m, n), heavy = random(m, n, 40);
    auto a = put(general);
    auto pivots = put<int64_t>(zeros(std::min(m, n)));
#define ARGUMENTS(V, M, X) V(m) V(n) M(a) X(pivots)
    CALL(getrf)
#undef ARGUMENTS
    FOR_EACH_ITEM is_lu("getrf", a[i], pivots[i], general[i]);
    auto unpivoted = put(heavy);
#define ARGUMENTS(V, M, X) V(m) V(n) M(unpivoted)
    CALL(getrfnp)
#undef ARGUMENTS
    FOR_EACH_ITEM is_lu("getrfnp", unpivoted[i], {0, 1}, heavy[i]);
  }

  void lu_solvers(transpose trans) {
    const int64_t n = 7, nrhs = 3;
    const matrices given = invertible(n), heavy = random(n, n, 9), sides = random(n, nrhs);
    auto a = put(given), b = put(sides), inverse = put(zeros(n, n));
    auto pivots = put<int64_t>(zeros(n));
#define ARGUMENTS(V, M, X) V(n) V(n) M(a) X(pivots)
    CALL(getrf)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(trans) V(n) V(nrhs) M(a) X(pivots) M(b)
    CALL(getrs)
#undef ARGUMENTS
    FOR_EACH_ITEM same("getrs", applied(trans, given[i]) * b[i], sides[i]);
#define ARGUMENTS(V, M, X) V(n) M(a) X(pivots) M(inverse)
    CALL_STRIDED(getri)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(n) M(a) X(pivots)
    CALL(getri)
#undef ARGUMENTS
    FOR_EACH_ITEM same("getri", given[i] * a[i], identity(n));
    if (shape == form::strided || shape == form::strided_buffer)
      FOR_EACH_ITEM same("getri out of place", given[i] * inverse[i], identity(n));

    auto fresh = put(given), x = put(sides), unpivoted = put(heavy);
    if (count == 1) {
#define ARGUMENTS(V, M, X) V(n) V(nrhs) M(fresh) X(pivots) M(x)
      CALL_SINGLE(gesv)
#undef ARGUMENTS
      is_lu("gesv's factors", fresh[0], pivots[0], given[0]);
      return same("gesv", given[0] * x[0], sides[0]);
    }
#define ARGUMENTS(V, M, X) V(n) M(fresh)
    CALL_BATCH(geinv)
#undef ARGUMENTS
    FOR_EACH_ITEM same("geinv", given[i] * fresh[i], identity(n));
#define ARGUMENTS(V, M, X) V(n) V(n) M(unpivoted)
    CALL_BATCH(getrfnp)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(trans) V(n) V(nrhs) M(unpivoted) M(x)
    CALL_BATCH(getrsnp)
#undef ARGUMENTS
    FOR_EACH_ITEM same("getrsnp", applied(trans, heavy[i]) * x[i], sides[i]);
  }

  void cholesky(uplo part) {
    const int64_t n = 9, nrhs = 2;
    const matrices given = definite(n), sides = random(n, nrhs);
    auto a = put(stored(given, part)), b = put(sides);
#define ARGUMENTS(V, M, X) V(part) V(n) M(a)
    CALL(potrf)
    FOR_EACH_ITEM {
      const matrix factor = triangle(a[i], part);
      same("potrf", part == uplo::L ? factor * adjoint(factor) : adjoint(factor) * factor,
           given[i]);
      other_triangle_is_kept("potrf's other triangle", a[i], part);
    }
    auto factors = a;
    CALL(potri)
#undef ARGUMENTS
    FOR_EACH_ITEM {
      const matrix strict = triangle(a[i], part, true) + identity(n, -1);
      same("potri", given[i] * (triangle(a[i], part) + adjoint(strict)), identity(n));
      other_triangle_is_kept("potri's other triangle", a[i], part);
    }
#define ARGUMENTS(V, M, X) V(part) V(n) V(nrhs) M(factors) M(b)
    CALL(potrs)
#undef ARGUMENTS
    FOR_EACH_ITEM same("potrs", given[i] * b[i], sides[i]);
  }

  void triangular(uplo part, transpose trans, diag unit) {
    const int64_t n = 5, nrhs = 3;
    const matrices given = stored(random(n, n, 3), part), sides = random(n, nrhs);
    const auto meant = [&](const matrix &all) { return triangle(all, part, unit == diag::U); };
    auto a = put(given), b = put(sides);
#define ARGUMENTS(V, M, X) V(part) V(trans) V(unit) V(n) V(nrhs) M(a) M(b)
    CALL(trtrs)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(part) V(unit) V(n) M(a)
    CALL(trtri)
#undef ARGUMENTS
    FOR_EACH_ITEM {
      same("trtrs", applied(trans, meant(given[i])) * b[i], sides[i]);
      same("trtri", meant(given[i]) * meant(a[i]), identity(n));
      other_triangle_is_kept("trtri's other triangle", a[i], part);
      if (unit == diag::U) same("trtri's diagonal", resized(a[i], 1, 1), resized(given[i], 1, 1));
    }
  }

  void qr(int64_t m, int64_t n, side from, transpose trans) {
    const int64_t k = std::min(m, n), rows = from == side::L ? m : 4,
                  columns = from == side::L ? 4 : m;
    const matrices given = random(m, n), others = random(rows, columns);
    auto a = put(given), tau = put(zeros(k)), c = put(others);
#define ARGUMENTS(V, M, X) V(m) V(n) M(a) X(tau)
    CALL(geqrf)
#undef ARGUMENTS
    auto q = put(each([&](int64_t item) { return resized(a[item], m, m); }));
#define ARGUMENTS(V, M, X) V(m) V(m) V(k) M(q) X(tau)
    CALL_EITHER(CALL, orgqr, ungqr)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(from) V(trans) V(rows) V(columns) V(k) M(a) X(tau) M(c)
    CALL_EITHER(CALL, ormqr, unmqr)
#undef ARGUMENTS
    FOR_EACH_ITEM {
      orthonormal("orgqr", q[i]);
      same("geqrf", q[i] * triangle(a[i], uplo::U), given[i]);
      const matrix factor = applied(trans, q[i]);
      same("ormqr", c[i], from == side::L ? factor * others[i] : others[i] * factor);
    }
  }

  void least_squares(transpose trans, int64_t m, int64_t n) {
    const int64_t nrhs = 2;
    const matrices given = random(m, n, 4), sides = random(std::max(m, n), nrhs);
    auto a = put(given), b = put(sides);
#define ARGUMENTS(V, M, X) V(trans) V(m) V(n) V(nrhs) M(a) M(b)
    CALL(gels)
#undef ARGUMENTS
    FOR_EACH_ITEM {
      const matrix system = applied(trans, given[i]), x = resized(b[i], system.columns, nrhs);
      same("gels", adjoint(system) * system * x,
           adjoint(system) * resized(sides[i], system.rows, nrhs));
    }
  }

  void svd(int64_t m, int64_t n, jobsvd left, jobsvd right) {
    const int64_t k = std::min(m, n);
    const matrices given = random(m, n);
    auto a = put(given), u = put(zeros(m, left == jobsvd::A ? m : k)),
         vt = put(zeros(right == jobsvd::A ? n : k, n));
    auto s = put<real>(zeros(k));
#define ARGUMENTS(V, M, X) V(left) V(right) V(m) V(n) M(a) X(s) M(u) M(vt)
    CALL_SINGLE(gesvd)
#undef ARGUMENTS
    for (int64_t row = 1; row < k; ++row) CHECK(s[0](row - 1, 0).real() >= s[0](row, 0).real());
    const matrix lefts = left == jobsvd::O ? resized(a[0], m, k) : u[0];
    const matrix rights = right == jobsvd::O ? resized(a[0], k, n) : vt[0];
    const matrix scaled = diagonal(s[0], k) * resized(rights, k, n);
    orthonormal("gesvd's vt", adjoint(rights));
    if (left == jobsvd::N)
      return same("gesvd", adjoint(scaled) * scaled, adjoint(given[0]) * given[0]);
    orthonormal("gesvd's u", lefts);
    same("gesvd", resized(lefts, m, k) * scaled, given[0]);
  }

  void eigenvalues(uplo part, int64_t itype) {
    const int64_t n = 7;
    const matrix given = definite(n)[0] + identity(n, -2.0 * n), weights = definite(n)[0];
    auto values = put<real>(zeros(n)), w = values;
    for (const job wanted : {job::novec, job::vec}) {
      auto a = put(stored({given}, part));
      auto &found = wanted == job::vec ? w : values;
#define ARGUMENTS(V, M, X) V(wanted) V(part) V(n) M(a) X(found)
      CALL_EITHER(CALL_SINGLE, syevd, heevd)
#undef ARGUMENTS
      if (wanted == job::vec) same("syevd", a[0] * diagonal(w[0], n) * adjoint(a[0]), given);
      if (wanted == job::vec) orthonormal("syevd's vectors", a[0]);
    }
    same("syevd's values", values[0], w[0]);
    auto a = put(stored({given}, part)), b = put(stored({weights}, part));
#define ARGUMENTS(V, M, X) V(itype) V(job::vec) V(part) V(n) M(a) M(b) X(w)
    CALL_EITHER(CALL_SINGLE, sygvd, hegvd)
#undef ARGUMENTS
    const matrix scaled = a[0] * diagonal(w[0], n);
    same("sygvd", (itype == 1 ? given : given * weights) * a[0],
         itype == 1 ? weights * scaled : scaled);
    same("sygvd's vectors", adjoint(a[0]) * weights * a[0], identity(n));
  }

  void rq() {
    const int64_t m = 4, n = 7;
    const matrices given = random(m, n);
    auto a = put(given), tau = put(zeros(m));
#define ARGUMENTS(V, M, X) V(m) V(n) M(a) X(tau)
    CALL_SINGLE(gerqf)
#undef ARGUMENTS
    auto r =
        put({made(m, n, [&](int64_t i, int64_t j) { return j - i >= n - m ? a[0](i, j) : 0; })});
#define ARGUMENTS(V, M, X) V(side::R) V(transpose::N) V(m) V(n) V(m) M(a) X(tau) M(r)
    CALL_EITHER(CALL_SINGLE, ormrq, unmrq)
#undef ARGUMENTS
    same("gerqf and ormrq", r[0], given[0]);
  }

  void bidiagonal() {
    const int64_t m = 7, n = 5;
    const matrices given = random(m, n);
    auto a = put(given), tauq = put(zeros(n)), taup = tauq;
    auto d = put<real>(zeros(n)), e = put<real>(zeros(n - 1));
#define ARGUMENTS(V, M, X) V(m) V(n) M(a) X(d) X(e) X(tauq) X(taup)
    CALL_SINGLE(gebrd)
#undef ARGUMENTS
    auto p = put({resized(a[0], n, n)});
#define ARGUMENTS(V, M, X) V(generate::q) V(m) V(n) V(n) M(a) X(tauq)
    CALL_EITHER(CALL_SINGLE, orgbr, ungbr)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(generate::p) V(n) V(n) V(m) M(p) X(taup)
    CALL_EITHER(CALL_SINGLE, orgbr, ungbr)
#undef ARGUMENTS
    same("gebrd and orgbr", a[0] * (diagonal(d[0], n) + diagonal(e[0], n, 1)) * p[0], given[0]);
  }

  void tridiagonal(uplo part) {
    const int64_t n = 6, columns = 3;
    const matrices given = definite(n), others = random(n, columns);
    auto a = put(stored(given, part)), tau = put(zeros(n - 1)), c = put(others);
    auto d = put<real>(zeros(n)), e = put<real>(zeros(n - 1));
#define ARGUMENTS(V, M, X) V(part) V(n) M(a) X(d) X(e) X(tau)
    CALL_EITHER(CALL_SINGLE, sytrd, hetrd)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(side::L) V(part) V(transpose::C) V(n) V(columns) M(a) X(tau) M(c)
    CALL_EITHER(CALL_SINGLE, ormtr, unmtr)
#undef ARGUMENTS
#define ARGUMENTS(V, M, X) V(part) V(n) M(a) X(tau)
    CALL_EITHER(CALL_SINGLE, orgtr, ungtr)
#undef ARGUMENTS
    const matrix middle = diagonal(d[0], n) + diagonal(e[0], n, 1) + diagonal(e[0], n, -1);
    same("sytrd and orgtr", a[0] * middle * adjoint(a[0]), given[0]);
    same("ormtr", a[0] * c[0], others[0]);
  }

  /// A heavy diagonal needs no exchanges and no blocks, so the factors are plain L and D.
  void indefinite(transpose mirror) {
    const int64_t n = 6;
    const matrix half = random(n, n, -9)[0], given = half + applied(mirror, half);
    auto a = put({given});
    auto pivots = put<int64_t>(zeros(n));
#define ARGUMENTS(V, M, X) V(uplo::L) V(n) M(a) X(pivots)
    if (mirror == transpose::T) {
      CALL_SINGLE(sytrf)
    } else {
      CALL_EITHER(CALL_SINGLE, sytrf, hetrf)
    }
#undef ARGUMENTS
    const matrix lower = triangle(a[0], uplo::L, true);
    same("sytrf", lower * triangle(triangle(a[0], uplo::L), uplo::U) * applied(mirror, lower),
         given);
    same("sytrf's pivots", pivots[0], made(n, 1, [](int64_t i, int64_t) { return double(i + 1); }));
  }

  void run() {
    lu(11, 11), lu(21, 19), lu(3, 8);
    for (const transpose trans : {transpose::N, transpose::T, transpose::C}) lu_solvers(trans);
    cholesky(uplo::L), cholesky(uplo::U);
    triangular(uplo::U, transpose::N, diag::N), triangular(uplo::L, transpose::C, diag::U);
    qr(7, 5, side::L, transpose::C), qr(5, 7, side::R, transpose::N);
    least_squares(transpose::N, 9, 4), least_squares(transpose::C, 9, 4),
        least_squares(transpose::N, 3, 5);
    if (count > 1) return;
    for (const auto &[m, n] : {std::pair{7, 5}, {4, 6}}) {
      svd(m, n, jobsvd::A, jobsvd::A), svd(m, n, jobsvd::N, jobsvd::S);
      svd(m, n, jobsvd::O, jobsvd::S), svd(m, n, jobsvd::S, jobsvd::O);
    }
    eigenvalues(uplo::U, 1), eigenvalues(uplo::L, 2);
    rq(), bidiagonal(), tridiagonal(uplo::U), tridiagonal(uplo::L);
    indefinite(transpose::T), indefinite(transpose::C);
  }
};

template <class T> void run_suite(sycl::queue &queue) {
  const double epsilon = std::numeric_limits<typename suite<T>::real>::epsilon();
  for (const form shape :
       {form::usm, form::buffer, form::strided, form::strided_buffer, form::grouped})
    suite<T>{{queue, shape, !std::is_arithmetic_v<T>, epsilon}}.run();
}

} // namespace

int main() {
  sycl::queue queue([](const sycl::exception_list &errors) {
    try {
      std::rethrow_exception(*errors.begin());
    } catch (const std::exception &error) {
      std::cerr << error.what() << '\n';
      ++g_failures;
    }
  });
  run_suite<float>(queue), run_suite<std::complex<float>>(queue);
  if (queue.get_device().has(sycl::aspect::fp64))
    run_suite<double>(queue), run_suite<std::complex<double>>(queue);
  return g_failures != 0;
}
