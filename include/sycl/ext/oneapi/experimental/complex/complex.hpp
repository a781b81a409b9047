// sycl_ext_oneapi_complex. std::complex does the work, in float for a complex<half>.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/stream.hpp>

#include <complex>

namespace sycl {
namespace ext::oneapi::experimental {
template <class T> class complex;
} // namespace ext::oneapi::experimental

namespace detail {

template <class T> inline constexpr bool has_order<ext::oneapi::experimental::complex<T>> = false;

template <class T> using at_least_float = std::conditional_t<std::is_same_v<T, half>, float, T>;

template <class T>
constexpr std::complex<at_least_float<T>> to_std(const ext::oneapi::experimental::complex<T> &z) {
  return {z.real(), z.imag()};
}

/// The part of the complex number that a real `T` stands for.
template <class T>
using complex_part_t = std::enable_if_t<is_float_v<T> || std::is_integral_v<T>,
                                        std::conditional_t<is_float_v<T>, T, double>>;

/// The wider of two floating-point types. An integer does not count.
template <class T, class U>
using wider_float_t = std::enable_if_t<
    is_number_v<T> && is_number_v<U>,
    std::conditional_t<is_float_v<T> && (!is_float_v<U> || sizeof(T) > sizeof(U)), T, U>>;

} // namespace detail

namespace ext::oneapi::experimental {

template <class T> class complex {
  static_assert(sycl::detail::is_float_v<T>, "a complex holds half, float or double");
  using wide = sycl::detail::at_least_float<T>;

public:
  using value_type = T;

  constexpr complex(T re = T(), T im = T()) : m_real(re), m_imag(im) {}
  template <class X>
  constexpr complex(const complex<X> &z)
      : complex(static_cast<T>(z.real()), static_cast<T>(z.imag())) {}
  template <class X>
  constexpr complex(const std::complex<X> &z)
      : complex(static_cast<T>(z.real()), static_cast<T>(z.imag())) {}
  template <class X, std::enable_if_t<sycl::detail::is_float_v<X>, int> = 0>
  constexpr operator std::complex<X>() const {
    return {static_cast<X>(m_real), static_cast<X>(m_imag)};
  }

  constexpr T real() const { return m_real; }
  constexpr T imag() const { return m_imag; }
  constexpr void real(T value) { m_real = value; }
  constexpr void imag(T value) { m_imag = value; }

  constexpr complex &operator=(T x) { return *this = complex(x); }

#define SHEAF_COMPLEX_OPERATOR(op)                                                                 \
  friend complex operator op(const complex &z, const complex &w) {                                 \
    return sycl::detail::to_std(z) op sycl::detail::to_std(w);                                     \
  }                                                                                                \
  friend complex operator op(const complex &z, T y) { return sycl::detail::to_std(z) op wide(y); } \
  friend complex operator op(T x, const complex &w) { return wide(x) op sycl::detail::to_std(w); } \
  friend complex &operator op## = (complex & z, T y) { return z = z op y; }                        \
  template <class X> friend complex &operator op## = (complex & z, const complex<X> &w) {          \
    return z = z op complex(w);                                                                    \
  }
  SHEAF_COMPLEX_OPERATOR(+)
  SHEAF_COMPLEX_OPERATOR(-)
  SHEAF_COMPLEX_OPERATOR(*)
  SHEAF_COMPLEX_OPERATOR(/)
#undef SHEAF_COMPLEX_OPERATOR
  friend constexpr complex operator+(const complex &z) { return z; }
  friend constexpr complex operator-(const complex &z) { return {-z.m_real, -z.m_imag}; }

  friend constexpr bool operator==(const complex &z, const complex &w) {
    return z.m_real == w.m_real && z.m_imag == w.m_imag;
  }
  friend constexpr bool operator==(const complex &z, T y) { return z == complex(y); }
  friend constexpr bool operator==(T x, const complex &w) { return complex(x) == w; }
  friend constexpr bool operator!=(const complex &z, const complex &w) { return !(z == w); }
  friend constexpr bool operator!=(const complex &z, T y) { return !(z == y); }
  friend constexpr bool operator!=(T x, const complex &w) { return !(x == w); }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      complex &z) {
    if (std::complex<wide> read; in >> read) z = complex(read);
    return in;
  }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const complex &z) {
    return out << sycl::detail::to_std(z);
  }
  friend const stream &operator<<(const stream &out, const complex &z) {
    return out << '(' << z.m_real << ',' << z.m_imag << ')';
  }

private:
  T m_real, m_imag;
};

template <class T> constexpr T real(const complex<T> &z) { return z.real(); }
template <class T> constexpr T imag(const complex<T> &z) { return z.imag(); }

#define SHEAF_COMPLEX_ELEMENTWISE(Result, name)                                                    \
  template <class T, std::size_t N> marray<Result, N> name(const marray<complex<T>, N> &z) {       \
    return sycl::detail::generate<marray<Result, N>>(                                              \
        [&](int i) { return experimental::name(z[i]); });                                          \
  }
#define SHEAF_COMPLEX_FUNCTION(Result, name)                                                       \
  template <class T> Result name(const complex<T> &z) {                                            \
    return std::name(sycl::detail::to_std(z));                                                     \
  }                                                                                                \
  SHEAF_COMPLEX_ELEMENTWISE(Result, name)
SHEAF_COMPLEX_ELEMENTWISE(T, real)
SHEAF_COMPLEX_ELEMENTWISE(T, imag)
SHEAF_COMPLEX_FUNCTION(T, abs)
SHEAF_COMPLEX_FUNCTION(T, arg)
SHEAF_COMPLEX_FUNCTION(T, norm)
SHEAF_COMPLEX_FUNCTION(complex<T>, conj)
SHEAF_COMPLEX_FUNCTION(complex<T>, proj)
SHEAF_COMPLEX_FUNCTION(complex<T>, exp)
SHEAF_COMPLEX_FUNCTION(complex<T>, log)
SHEAF_COMPLEX_FUNCTION(complex<T>, log10)
SHEAF_COMPLEX_FUNCTION(complex<T>, sqrt)
SHEAF_COMPLEX_FUNCTION(complex<T>, sin)
SHEAF_COMPLEX_FUNCTION(complex<T>, cos)
SHEAF_COMPLEX_FUNCTION(complex<T>, tan)
SHEAF_COMPLEX_FUNCTION(complex<T>, asin)
SHEAF_COMPLEX_FUNCTION(complex<T>, acos)
SHEAF_COMPLEX_FUNCTION(complex<T>, atan)
SHEAF_COMPLEX_FUNCTION(complex<T>, sinh)
SHEAF_COMPLEX_FUNCTION(complex<T>, cosh)
SHEAF_COMPLEX_FUNCTION(complex<T>, tanh)
SHEAF_COMPLEX_FUNCTION(complex<T>, asinh)
SHEAF_COMPLEX_FUNCTION(complex<T>, acosh)
SHEAF_COMPLEX_FUNCTION(complex<T>, atanh)
#undef SHEAF_COMPLEX_FUNCTION
#undef SHEAF_COMPLEX_ELEMENTWISE

#define SHEAF_COMPLEX_OF_REAL(Result, name)                                                        \
  template <class X, class T = sycl::detail::complex_part_t<X>> constexpr Result name(X x) {       \
    return experimental::name(complex<T>(static_cast<T>(x)));                                      \
  }
SHEAF_COMPLEX_OF_REAL(T, real)
SHEAF_COMPLEX_OF_REAL(T, imag)
SHEAF_COMPLEX_OF_REAL(T, arg)
SHEAF_COMPLEX_OF_REAL(T, norm)
SHEAF_COMPLEX_OF_REAL(complex<T>, conj)
SHEAF_COMPLEX_OF_REAL(complex<T>, proj)
#undef SHEAF_COMPLEX_OF_REAL

template <class T, std::size_t N, std::enable_if_t<sycl::detail::is_float_v<T>, int> = 0>
marray<complex<T>, N> proj(const marray<T, N> &x) {
  return sycl::detail::generate<marray<complex<T>, N>>(
      [&](int i) { return experimental::proj(x[i]); });
}

template <class T, std::enable_if_t<sycl::detail::is_float_v<T>, int> = 0>
complex<T> polar(const T &rho, const T &theta = T()) {
  const sycl::detail::at_least_float<T> length = rho, angle = theta;
  return complex<T>(length * std::cos(angle), length * std::sin(angle));
}
template <class T, std::size_t N>
marray<complex<T>, N> polar(const marray<T, N> &rho, const marray<T, N> &theta) {
  return sycl::detail::generate<marray<complex<T>, N>>(
      [&](int i) { return experimental::polar(rho[i], theta[i]); });
}
template <class T, std::size_t N>
marray<complex<T>, N> polar(const marray<T, N> &rho, typename complex<T>::value_type theta = T()) {
  return experimental::polar(rho, marray<T, N>(theta));
}
template <class T, std::size_t N>
marray<complex<T>, N> polar(typename complex<T>::value_type rho, const marray<T, N> &theta) {
  return experimental::polar(marray<T, N>(rho), theta);
}

template <class T, class U, class Part = sycl::detail::wider_float_t<T, U>>
complex<Part> pow(const complex<T> &z, const complex<U> &w) {
  return std::pow(sycl::detail::to_std<Part>(z), sycl::detail::to_std<Part>(w));
}
template <class T, class U, class Part = sycl::detail::wider_float_t<T, U>>
complex<Part> pow(const complex<T> &z, const U &y) {
  return experimental::pow(z, complex<Part>(static_cast<Part>(y)));
}
template <class T, class U, class Part = sycl::detail::wider_float_t<T, U>>
complex<Part> pow(const T &x, const complex<U> &w) {
  return experimental::pow(complex<Part>(static_cast<Part>(x)), w);
}

/// An marray with another of its size, or with a scalar on either side.
template <class A, class B, class Vector = std::conditional_t<sycl::detail::is_vector_v<A>, A, B>,
          std::size_t N = sycl::detail::shape<Vector>::size,
          std::enable_if_t<std::is_same_v<Vector, marray<sycl::detail::element_t<Vector>, N>> &&
                               (!sycl::detail::is_vector_v<B> || sycl::detail::shape<B>::size == N),
                           int> = 0,
          class Element = decltype(experimental::pow(sycl::detail::element_t<A>(),
                                                     sycl::detail::element_t<B>()))>
marray<Element, N> pow(const A &base, const B &exponent) {
  return sycl::detail::generate<marray<Element, N>>([&](int i) {
    return experimental::pow(sycl::detail::element_at(base, i),
                             sycl::detail::element_at(exponent, i));
  });
}

} // namespace ext::oneapi::experimental
} // namespace sycl
