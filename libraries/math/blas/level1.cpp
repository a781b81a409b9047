// Routines on vectors. The layout means nothing to them.
#include "libraries/math/blas/job.hpp"
#include "libraries/math/blas/steps.hpp"

#include <cmath>

namespace sheaf::math::blas {
namespace {

constinit const function asum{"#%asum"}, nrm2{"#%nrm2"}, iamax{"i%amax"}, iamin{"i%amin"},
    scal_by_real{"%#scal"}, rot_by_real{"%#rot"};
// cuBLAS's functions for 16-bit types, which compute in float.
constinit const function axpy_ex{"AxpyEx"}, scal_ex{"ScalEx"}, dot_ex{"DotEx"}, nrm2_ex{"Nrm2Ex"};
constexpr element f32 = element::f32, f64 = element::f64;

/// OpenBLAS uses one thread up to this length.
constexpr index short_vector = 10'000;

/// On the host: the vector as one column.
matrix_view column(engine &on, const slot &vector) {
  return {first_element(on, vector), 0, transpose::nontrans, vector.step};
}

void scale_and_add(engine &on, const coefficient &alpha, const slot &x, const coefficient &beta,
                   const slot &y) {
  const index n = x.columns;
  if (!on.is_cuda())
    return combine(on, x.type, n, 1, alpha, column(on, x), beta, column(on, y), column(on, y));
  const matrix_view sum{y.step == 1 ? on[y] : gathered(on, y), n};
  combine(on, x.type, n, 1, alpha, {x.step == 1 ? on[x] : gathered(on, x), n}, beta, sum, sum);
  if (y.step != 1)
    on.call_on_vectors(function::of(op::copy), y.type, n, sum.first, index{1}, on[y], y.step);
}

/// On CUDA: calls `compute` with memory that the GPU can write, and that ends up in `result`.
template <class Compute> void deliver(engine &on, const slot &result, const Compute &compute) {
  if (!result.is_pageable) return compute(on_device{on[result]});
  void *const room = on.scratch(result.type, 1);
  compute(on_device{room});
  on.stream().copy(on[result], room, bytes_of(result.type));
}

void clear(engine &on, const slot &result) {
  if (!on.is_cuda()) return store(result.type, on[result], 0);
  deliver(on, result, [&](on_device to) { on.stream().clear(to.first, bytes_of(result.type)); });
}

/// On the host: a real dot product, with its sums in double.
double wide_dot(engine &on, const slot &x, const slot &y) {
  constexpr index piece = 1024;
  const element wide = x.type == f32 ? f64 : f32;
  std::array<double, piece> left, right;
  double sum = 0;
  for (index top = 0; top < x.columns; top += piece) {
    const index count = std::min(piece, x.columns - top);
    widen(x.type, advance(x.type, first_element(on, x), top * x.step), x.step, wide, &left, count);
    widen(y.type, advance(y.type, first_element(on, y), top * y.step), y.step, wide, &right, count);
    const auto dot = [&]<class T>(T) {
      return on.call_cblas<T, T>(function::of(op::dot), wide, count, &left, 1, &right, 1);
    };
    sum += wide == f64 ? dot(0.0) : dot(0.0F);
  }
  return sum;
}

/// On the host: calls a function that returns a real number.
template <class... Arguments>
double real_result(engine &on, const function &wanted, element type, Arguments... arguments) {
  return real_type(type) == f32 ? on.call_cblas<float, float>(wanted, type, arguments...)
                                : on.call_cblas<double, double>(wanted, type, arguments...);
}

/// With AVX-512, OpenBLAS 0.3.21 sums contiguous complex numbers wrongly, but not their halves.
double sum_of_magnitudes(engine &on, const slot &x) {
  const element part = real_type(x.type);
  if (part == x.type || x.step != 1) return real_result(on, asum, x.type, x.columns, on[x], x.step);
  return real_result(on, asum, part, x.columns, on[x], x.step) +
         real_result(on, asum, part, x.columns, advance(part, on[x], x.columns), x.step);
}

/// From 0. The first NaN wins, which OpenBLAS does not promise.
index extreme_on_host(engine &on, const slot &x, bool is_largest) {
  if (is_largest && !std::isnan(sum_of_magnitudes(on, x)))
    return on.call_cblas<index, float>(iamax, x.type, x.columns, on[x], x.step);
  index found = 0;
  with_standard_type(x.type, [&]<class T>(T) {
    const T *const first = static_cast<T *>(on[x]);
    auto least = std::numeric_limits<decltype(std::real(T()))>::infinity();
    for (index i = 0; i < x.columns; ++i) {
      const T value = first[i * x.step];
      const auto size = std::abs(std::real(value)) + std::abs(std::imag(value));
      if (size < least || std::isnan(size)) least = size, found = i;
      if (std::isnan(size)) return;
    }
  });
  return found;
}

/// cuBLAS counts from 1, and has no integer arithmetic. But a small integer has the bits of a
/// subnormal double, whose sums are exact.
void extreme_on_cuda(engine &on, const function &wanted, const slot &x, const slot &result,
                     index_base base) {
  void *const position = on.scratch(element::i64, 1);
  // cuBLAS may write only the lower half.
  on.stream().clear(position, sizeof(index));
  on.call_cublas(wanted, x.type, x.columns, on[x], x.step, on_device{position});
  if (base == index_base::zero) {
    const index one = 1;
    void *const step = on.scratch(element::i64, 1);
    on.stream().copy(step, &one, sizeof one);
    on.call_cublas(function::of(op::axpy), f64, one, coefficient(f64, -1), step, one, position,
                   one);
  }
  on.stream().copy(on[result], position, bytes_of(result.type));
}

/// Not every CBLAS has it.
void make_complex_rotation(element type, void *a, const void *b, void *c, void *s) {
  const number f = load(type, a), g = load(type, b);
  const double length = std::hypot(std::abs(f), std::abs(g));
  const number phase = f == 0.0 ? 1.0 : f / std::abs(f);
  store(real_type(type), c, g == 0.0 ? 1 : std::abs(f) / length);
  store(type, s, g == 0.0 ? 0 : phase * std::conj(g) / length);
  store(type, a, phase * length);
}

} // namespace

sycl::event add_vectors(const request &asked, index n, const scalar &alpha, const array &x,
                        index incx, const scalar &beta, const array &y, index incy) {
  job work(asked);
  work.size("n", n);
  work.is_empty_if(n == 0);
  const op routine = asked.routine;
  const element type = y.type;
  const coefficient a = work.factor("alpha", alpha), b = work.factor("beta", beta);
  const slot from = work.vector("x", x, n, nullptr, incx, use::read);
  const slot to =
      work.vector("y", y, n, "incy", incy, routine == op::copy ? use::write : use::update);
  if (work.prefers_kernel(to)) {
    const batch_term source = vector_term(x, from), sum = vector_term(y, to);
    return work.run_kernel(routine == op::copy
                               ? batch_formula{n, 1, nullptr, source, nullptr, {}, sum}
                               : batch_formula{n, 1, &a, source, nullptr, sum, sum});
  }
  const auto add_one = [=](engine &on) {
    if (routine == op::copy)
      on.call_on_vectors(function::of(op::copy), type, n, on[from], from.step, on[to], to.step);
    else if (routine == op::axpby)
      scale_and_add(on, a, from, b, to);
    else if (is_standard(type))
      on.call_on_vectors(function::of(op::axpy), type, n, a, on[from], from.step, on[to], to.step);
    else if (const int code = cublas::data_type(type); on.is_cuda())
      on.call_cublas(axpy_ex, f32, n, on.converted(a, f32), cublas::data_type(f32), on[from], code,
                     from.step, on[to], code, to.step, cublas::data_type(f32));
    else
      scale_and_add(on, a, from, {f32, 1}, to);
  };
  return work.run(add_one, n <= short_vector);
}

sycl::event scale_vector(const request &asked, index n, const scalar &alpha, const array &x,
                         index incx) {
  job work(asked);
  work.is_empty_if(n <= 0 || incx == 0);
  work.size("n", n);
  const coefficient a = work.factor("alpha", alpha);
  const slot v = work.vector("x", x, n, nullptr, std::abs(incx), use::update);
  return work.run([=](engine &on) {
    if (is_standard(v.type) && a.type == v.type)
      on.call_on_vectors(function::of(op::scal), v.type, n, a, on[v], v.step);
    else if (is_standard(v.type))
      on.call_on_vectors(scal_by_real, v.type, n, real{a}, on[v], v.step);
    else if (on.is_cuda())
      on.call_cublas(scal_ex, f32, n, on.converted(a, f32), cublas::data_type(f32), on[v],
                     cublas::data_type(v.type), v.step, cublas::data_type(f32));
    else
      combine(on, v.type, n, 1, a, column(on, v), a, {}, column(on, v));
  });
}

sycl::event swap_vectors(const request &asked, index n, const array &x, index incx, const array &y,
                         index incy) {
  job work(asked);
  work.size("n", n);
  work.is_empty_if(n == 0);
  const slot u = work.vector("x", x, n, "incx", incx, use::update);
  const slot v = work.vector("y", y, n, "incy", incy, use::update);
  return work.run([=](engine &on) {
    on.call_on_vectors(function::of(op::swap), u.type, n, on[u], u.step, on[v], v.step);
  });
}

sycl::event inner_product(const request &asked, index n, float sb, const array &x, index incx,
                          const array &y, index incy, const array &result) {
  const op routine = asked.routine;
  const bool sums_in_double = routine == op::sdsdot || result.type != x.type;
  job work(asked, sums_in_double);
  n = std::max<index>(n, 0);
  work.size("n", n);
  const slot u = work.vector("x", x, n, nullptr, incx, use::read);
  const slot v = work.vector("y", y, n, nullptr, incy, use::read);
  const slot sum = work.result("result", result);
  return work.run([=](engine &on) {
    const function &own = function::of(routine);
    if (!on.is_cuda() && (sums_in_double || !is_standard(u.type)))
      return store(sum.type, on[sum], sb + wide_dot(on, u, v));
    if (n == 0) return clear(on, sum);
    if (!on.is_cuda() && is_complex(u.type))
      return on.call_on_vectors(own, u.type, n, on[u], u.step, on[v], v.step, on[sum]);
    if (!on.is_cuda())
      return store(sum.type, on[sum],
                   real_result(on, own, u.type, n, on[u], u.step, on[v], v.step));
    deliver(on, sum, [&](on_device to) {
      if (is_standard(u.type))
        return on.call_cublas(own, u.type, n, on[u], u.step, on[v], v.step, to);
      const int code = cublas::data_type(u.type);
      on.call_cublas(dot_ex, f32, n, on[u], code, u.step, on[v], code, v.step, to, code,
                     cublas::data_type(f32));
    });
  });
}

sycl::event norm(const request &asked, index n, const array &x, index incx, const array &result) {
  job work(asked);
  n = incx == 0 ? 0 : std::max<index>(n, 0);
  work.size("n", n);
  const function *const own = asked.routine == op::asum ? &asum : &nrm2;
  const slot v = work.vector("x", x, n, nullptr, std::abs(incx), use::read);
  const slot total = work.result("result", result);
  return work.run([=](engine &on) {
    if (n == 0) return clear(on, total);
    if (!on.is_cuda() && own == &asum)
      return store(total.type, on[total], sum_of_magnitudes(on, v));
    if (!on.is_cuda())
      return store(total.type, on[total],
                   is_standard(v.type) ? real_result(on, *own, v.type, n, on[v], v.step)
                                       : std::sqrt(wide_dot(on, v, v)));
    deliver(on, total, [&](on_device to) {
      if (is_standard(v.type)) return on.call_cublas(*own, v.type, n, on[v], v.step, to);
      const int code = cublas::data_type(v.type);
      on.call_cublas(nrm2_ex, f32, n, on[v], code, v.step, to, code, cublas::data_type(f32));
    });
  });
}

sycl::event find_extreme(const request &asked, index n, const array &x, index incx,
                         const array &result, index_base base) {
  job work(asked);
  n = incx <= 0 ? 0 : std::max<index>(n, 0);
  work.size("n", n);
  work.check("base", base);
  work.require(result.type == element::i64 || n <= INT32_MAX, "n is too large for the result");
  const bool is_largest = asked.routine == op::iamax;
  const slot v = work.vector("x", x, n, nullptr, incx, use::read);
  const slot position = work.result("result", result);
  return work.run([=](engine &on) {
    if (n == 0) return clear(on, position);
    if (on.is_cuda()) return extreme_on_cuda(on, is_largest ? iamax : iamin, v, position, base);
    const index found = extreme_on_host(on, v, is_largest) + static_cast<index>(base);
    store(position.type, on[position], static_cast<double>(found));
  });
}

sycl::event rotate(const request &asked, index n, const array &x, index incx, const array &y,
                   index incy, const scalar &c, const scalar &s) {
  job work(asked, !is_standard(x.type));
  work.size("n", n);
  work.is_empty_if(n == 0);
  const coefficient cosine = work.factor("c", c), sine = work.factor("s", s);
  const slot u = work.vector("x", x, n, "incx", incx, use::update);
  const slot v = work.vector("y", y, n, "incy", incy, use::update);
  return work.run([=](engine &on) {
    const element type = u.type;
    if (is_standard(type) && !is_complex(sine.type))
      return on.call_on_vectors(rot_by_real, type, n, on[u], u.step, on[v], v.step, real{cosine},
                                real{sine});
    if (on.is_cuda())
      return on.call_cublas(function::of(op::rot), type, n, on[u], u.step, on[v], v.step, cosine,
                            sine);
    const number along = on.value(cosine), across = on.value(sine);
    for (index i = 0; i < n; ++i) {
      void *const first = advance(type, first_element(on, u), i * u.step);
      void *const second = advance(type, first_element(on, v), i * v.step);
      const number p = load(type, first), q = load(type, second);
      store(type, first, along * p + across * q);
      store(type, second, along * q - std::conj(across) * p);
    }
  });
}

sycl::event make_rotation(const request &asked, const array &a, const array &b, const array &c,
                          const array &s) {
  job work(asked, true);
  const slot f = work.result("a", a, 1, use::update), g = work.result("b", b, 1, use::update);
  const slot cosine = work.result("c", c), sine = work.result("s", s);
  return work.run([=](engine &on) {
    if (is_complex(f.type))
      return make_complex_rotation(f.type, on[f], on[g], on[cosine], on[sine]);
    on.call_on_vectors(function::of(op::rotg), f.type, on[f], on[g], on[cosine], on[sine]);
  });
}

/// A flag, and a matrix of 2 by 2.
constexpr index rotation_parameters = 5;

sycl::event rotate_modified(const request &asked, index n, const array &x, index incx,
                            const array &y, index incy, const array &param) {
  job work(asked);
  work.size("n", n);
  work.is_empty_if(n == 0);
  const slot u = work.vector("x", x, n, "incx", incx, use::update);
  const slot v = work.vector("y", y, n, "incy", incy, use::update);
  const slot h = work.result("param", param, rotation_parameters, use::read);
  return work.run([=](engine &on) {
    const auto apply = [&](auto parameters) {
      on.call_on_vectors(function::of(op::rotm), u.type, n, on[u], u.step, on[v], v.step,
                         parameters);
    };
    h.is_pageable ? apply(on[h]) : apply(on_device{on[h]});
  });
}

sycl::event make_modified_rotation(const request &asked, const array &d1, const array &d2,
                                   const array &x1, const scalar &y1, const array &param) {
  job work(asked, true);
  const coefficient y = work.factor("y1", y1);
  const slot first = work.result("d1", d1, 1, use::update);
  const slot second = work.result("d2", d2, 1, use::update);
  const slot x = work.result("x1", x1, 1, use::update);
  const slot h = work.result("param", param, rotation_parameters, use::update);
  return work.run([=](engine &on) {
    on.call_on_vectors(function::of(op::rotmg), h.type, on[first], on[second], on[x], y, on[h]);
  });
}

} // namespace sheaf::math::blas
