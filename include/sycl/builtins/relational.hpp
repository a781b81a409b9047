// The relational functions.
#pragma once

#include <sycl/detail/builtin_call.hpp>
#include <sycl/detail/libm.hpp>

#include <limits>

namespace sycl {
namespace detail::relational {

template <class T> bool isequal(T x, T y) { return x == y; }
template <class T> bool isnotequal(T x, T y) { return x != y; }
template <class T> bool isgreater(T x, T y) { return x > y; }
template <class T> bool isgreaterequal(T x, T y) { return x >= y; }
template <class T> bool isless(T x, T y) { return x < y; }
template <class T> bool islessequal(T x, T y) { return x <= y; }
template <class T> bool islessgreater(T x, T y) { return x < y || x > y; }

// Multiplying by 1.0F makes a float of a half, and changes nothing else.
template <class T> bool isnan(T x) { return __builtin_isnan(x * 1.0F); }
template <class T> bool isinf(T x) { return __builtin_isinf(x * 1.0F); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x * 1.0F); }
template <class T> bool isnormal(T x) {
  return relational::isfinite(x) && libm::fabs(x * 1.0F) >= std::numeric_limits<T>::min();
}
template <class T> bool isunordered(T x, T y) { return __builtin_isunordered(x * 1.0F, y * 1.0F); }
template <class T> bool isordered(T x, T y) { return !relational::isunordered(x, y); }

/// For integers too. A bool is its own top bit.
template <class T> bool signbit(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return sycl::bit_cast<signed_of_size<sizeof(T)>>(x) < 0;
}

template <class T> T bitselect(T a, T b, T c) {
  using bits = bits_of<T>;
  const bits from_b = sycl::bit_cast<bits>(c);
  return sycl::bit_cast<T>(
      static_cast<bits>((sycl::bit_cast<bits>(a) & ~from_b) | (sycl::bit_cast<bits>(b) & from_b)));
}

template <class Mask>
using verdict_t = std::enable_if_t<std::is_integral_v<element_t<Mask>>,
                                   std::conditional_t<shape<Mask>::is_vec, int, bool>>;

} // namespace detail::relational

#define SHEAF_RELATIONAL(name, arity)                                                              \
  template <class... A> detail::mask_t<detail::float_call<arity, A...>> name(A... arguments) {     \
    using V = detail::float_call<arity, A...>;                                                     \
    return detail::generate<detail::mask_t<V>>([&](int i) {                                        \
      return SHEAF_TRUTH(                                                                          \
          detail::relational::name(detail::argument_at<detail::element_t<V>>(arguments, i)...));   \
    });                                                                                            \
  }
SHEAF_RELATIONAL(isequal, 2)
SHEAF_RELATIONAL(isnotequal, 2)
SHEAF_RELATIONAL(isgreater, 2)
SHEAF_RELATIONAL(isgreaterequal, 2)
SHEAF_RELATIONAL(isless, 2)
SHEAF_RELATIONAL(islessequal, 2)
SHEAF_RELATIONAL(islessgreater, 2)
SHEAF_RELATIONAL(isordered, 2)
SHEAF_RELATIONAL(isunordered, 2)
SHEAF_RELATIONAL(isfinite, 1)
SHEAF_RELATIONAL(isinf, 1)
SHEAF_RELATIONAL(isnan, 1)
SHEAF_RELATIONAL(isnormal, 1)
SHEAF_RELATIONAL(signbit, 1)
#undef SHEAF_RELATIONAL

SHEAF_BUILTIN_IN(element_t, bitselect, number, 3, detail::relational::bitselect)

template <class Mask> detail::relational::verdict_t<Mask> any(Mask mask) {
  bool found = false;
  detail::for_each_index<detail::shape<Mask>::size>(
      [&](int i) { found |= detail::relational::signbit(detail::element_at(mask, i)); });
  return found;
}

template <class Mask> detail::relational::verdict_t<Mask> all(Mask mask) {
  bool holds = true;
  detail::for_each_index<detail::shape<Mask>::size>(
      [&](int i) { holds &= detail::relational::signbit(detail::element_at(mask, i)); });
  return holds;
}

/// Takes `b` where `c` is true. In a vec that means its top bit is set.
template <class A, class B, class C, class V = detail::number_call<2, A, B>,
          std::enable_if_t<std::is_integral_v<detail::element_t<C>> &&
                               detail::shape<C>::size == detail::shape<V>::size,
                           int> = 0>
V select(A a, B b, C c) {
  return detail::generate<V>([&](int i) {
    const auto choice = detail::element_at(c, i);
    const bool takes_b =
        detail::shape<C>::is_vec ? detail::relational::signbit(choice) : choice != 0;
    return takes_b ? detail::argument_at<detail::element_t<V>>(b, i)
                   : detail::argument_at<detail::element_t<V>>(a, i);
  });
}

} // namespace sycl
