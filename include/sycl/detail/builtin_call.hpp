// Turns a scalar function into a SYCL built-in for scalars, vec, swizzles and marray.
//
// Each built-in is one variadic template. That is quick to parse, and it loses every tie with the
// standard library's or the user's functions, so `using namespace sycl` makes no call ambiguous.
// Mixed arguments meet in one type as they do in arithmetic, and a scalar repeats beside a vector.
#pragma once

#include <sycl/detail/vector_operators.hpp>

namespace sycl::detail {

// Finds the number that an enum, an id or the like converts to.
char as_number(char);
signed char as_number(signed char);
unsigned char as_number(unsigned char);
short as_number(short);
unsigned short as_number(unsigned short);
int as_number(int);
unsigned as_number(unsigned);
long as_number(long);
unsigned long as_number(unsigned long);
long long as_number(long long);
unsigned long long as_number(unsigned long long);
float as_number(float);
double as_number(double);

struct no_operand {};

template <class A, bool = is_number_v<A> || is_vector_v<A>, class = void> struct operand {
  using type = std::conditional_t<std::is_convertible_v<A, half>, half, no_operand>;
};
template <class A> struct operand<A, true> {
  using type = value_t<A>;
};
template <class A>
struct operand<A, false, std::void_t<decltype(detail::as_number(std::declval<A>()))>> {
  using type = decltype(detail::as_number(std::declval<A>()));
};

template <class A, class B, class = void> struct joined {
  using type = no_operand;
};
template <class A, class B>
struct joined<A, B, std::enable_if_t<is_number_v<A> && is_number_v<B>>> {
  using type = std::conditional_t<std::is_same_v<A, B>, A, decltype(A() + B())>;
};
template <class A, class B> struct joined<A, B, std::void_t<common_vector_t<A, B>>> {
  using type = common_vector_t<A, B>;
};

/// The scalar or vector type in which a call takes place.
template <class... A> struct call {
  using type = no_operand;
};
template <class A> struct call<A> : operand<A> {};
template <class A, class B, class... Rest>
struct call<A, B, Rest...>
    : call<typename joined<typename operand<A>::type, typename operand<B>::type>::type, Rest...> {};

template <class T>
inline constexpr bool is_integer_v = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <bool RightArity, class V>
using if_floats =
    std::enable_if_t<RightArity && (is_float_v<element_t<V>> || std::is_integral_v<V>),
                     std::conditional_t<std::is_integral_v<V>, double, V>>;
template <bool RightArity, class V>
using if_integers = std::enable_if_t<RightArity && is_integer_v<element_t<V>>, V>;
template <bool RightArity, class V>
using if_numbers = std::enable_if_t<RightArity && is_number_v<element_t<V>>, V>;

/// As in <cmath>, a call with nothing but integers is made in double.
template <std::size_t Arity, class... A>
using float_call = if_floats<sizeof...(A) == Arity, typename call<A...>::type>;
template <std::size_t Arity, class... A>
using integer_call = if_integers<sizeof...(A) == Arity, typename call<A...>::type>;
template <std::size_t Arity, class... A>
using number_call = if_numbers<sizeof...(A) == Arity, typename call<A...>::type>;

/// Functions of half are computed in float.
template <class V>
using computed_t = std::conditional_t<std::is_same_v<element_t<V>, half>, float, element_t<V>>;

/// Element `i` of an argument, as a `T`.
template <class T, class A> constexpr T argument_at(const A &argument, [[maybe_unused]] int i) {
  if constexpr (is_vector_v<A>)
    return static_cast<T>(argument[shape<A>::size == 1 ? 0 : i]);
  else if constexpr (std::is_same_v<typename operand<A>::type, half>)
    return static_cast<T>(static_cast<half>(argument));
  else
    return static_cast<T>(argument);
}

} // namespace sycl::detail

/// Defines `name` as `function` of each element. `precision` is `computed_t` or `element_t`.
#define SHEAF_BUILTIN_IN(precision, name, kind, arity, function)                                   \
  template <class... A> detail::kind##_call<arity, A...> name(A... arguments) {                    \
    using V = detail::kind##_call<arity, A...>;                                                    \
    return detail::generate<V>([&](int i) {                                                        \
      return function(detail::argument_at<detail::precision<V>>(arguments, i)...);                 \
    });                                                                                            \
  }
#define SHEAF_BUILTIN(name, kind, arity, function)                                                 \
  SHEAF_BUILTIN_IN(computed_t, name, kind, arity, function)
