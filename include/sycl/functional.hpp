// Function objects for group algorithms and reductions, and their identities.
#pragma once

#include <sycl/detail/elementwise.hpp>

#include <functional>
#include <limits>

namespace sycl {

// The standard's own, so that either name works and `using namespace` of both is not ambiguous.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

// Unlike the standard's, these yield their operands' type. Vectors are taken element by element,
// unless the operator already gives that type.
#define SHEAF_FUNCTION_OBJECT(name, is_whole, result)                                              \
  template <class T = void> struct name {                                                          \
    constexpr T operator()(const T &left, const T &right) const {                                  \
      if constexpr (detail::is_vector_v<T> && !(is_whole)) {                                       \
        return detail::generate<T>(                                                                \
            [&](int i) { return name<detail::element_t<T>>()(left[i], right[i]); });               \
      } else {                                                                                     \
        return result;                                                                             \
      }                                                                                            \
    }                                                                                              \
  };
#define SHEAF_LOGICAL(name, op)                                                                    \
  SHEAF_FUNCTION_OBJECT(name, (std::is_same_v<T, detail::mask_t<T>>), left op right)               \
  template <> struct name<void> : std::name<void> {};
#define SHEAF_EXTREME(name, result)                                                                \
  SHEAF_FUNCTION_OBJECT(name, false, result)                                                       \
  template <> struct name<void> {                                                                  \
    using is_transparent = void;                                                                   \
    template <class T, class U,                                                                    \
              class Common = std::common_type_t<detail::value_t<T>, detail::value_t<U>>>           \
    constexpr Common operator()(const T &left, const U &right) const {                             \
      return name<Common>()(left, right);                                                          \
    }                                                                                              \
  };
SHEAF_LOGICAL(logical_and, &&)
SHEAF_LOGICAL(logical_or, ||)
SHEAF_EXTREME(minimum, right < left ? right : left)
SHEAF_EXTREME(maximum, left < right ? right : left)
#undef SHEAF_EXTREME
#undef SHEAF_LOGICAL
#undef SHEAF_FUNCTION_OBJECT

namespace detail {

enum class operation {
  unknown,
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  minimum,
  maximum
};

/// What `Op` does to values of `T`. An operator made for another type converts, so is unknown.
template <class Op, class T> inline constexpr operation operation_v = operation::unknown;
#define SHEAF_KNOWN_OPERATION(space, name)                                                         \
  template <class U, class T>                                                                      \
  inline constexpr operation operation_v<space::name<U>, T> =                                      \
      std::is_void_v<U> || std::is_same_v<const U, const T> ? operation::name                      \
                                                            : operation::unknown;
SHEAF_KNOWN_OPERATION(std, plus)
SHEAF_KNOWN_OPERATION(std, multiplies)
SHEAF_KNOWN_OPERATION(std, bit_and)
SHEAF_KNOWN_OPERATION(std, bit_or)
SHEAF_KNOWN_OPERATION(std, bit_xor)
SHEAF_KNOWN_OPERATION(std, logical_and)
SHEAF_KNOWN_OPERATION(std, logical_or)
SHEAF_KNOWN_OPERATION(sycl, logical_and)
SHEAF_KNOWN_OPERATION(sycl, logical_or)
SHEAF_KNOWN_OPERATION(sycl, minimum)
SHEAF_KNOWN_OPERATION(sycl, maximum)
#undef SHEAF_KNOWN_OPERATION

/// Recognises std::complex without including its header.
template <class T, class = void> inline constexpr bool is_complex_v = false;
template <class T>
inline constexpr bool
    is_complex_v<T, std::void_t<typename T::value_type, decltype(std::declval<T>().imag())>> = true;

template <class T> constexpr bool has_identity(operation which) {
  constexpr bool is_real = std::is_arithmetic_v<T> || is_narrow_float_v<T>;
  switch (which) {
  case operation::plus:
  case operation::multiplies: return is_real || is_complex_v<T>;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor: return std::is_integral_v<T>;
  case operation::logical_and:
  case operation::logical_or: return std::is_same_v<T, bool>;
  case operation::minimum:
  case operation::maximum: return is_real;
  default: return false;
  }
}

template <operation Which, class T> constexpr T identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (Which == operation::multiplies || Which == operation::logical_and)
    return T(1);
  else if constexpr (Which == operation::bit_and)
    return static_cast<T>(-1);
  else if constexpr (Which == operation::minimum)
    return limits::has_infinity && !__FINITE_MATH_ONLY__ ? limits::infinity() : limits::max();
  else if constexpr (Which == operation::maximum)
    return limits::has_infinity && !__FINITE_MATH_ONLY__ ? T(-limits::infinity())
                                                         : limits::lowest();
  else
    return T(0);
}

template <class Op, class T, bool = has_identity<element_t<T>>(operation_v<Op, T>)>
struct builtin_identity {
  static constexpr bool exists = false;
};
template <class Op, class T> struct builtin_identity<Op, T, true> {
  static constexpr bool exists = true;
  static constexpr T value = T(identity_of<operation_v<Op, T>, element_t<T>>());
};

} // namespace detail

template <class BinaryOperation, class AccumulatorT>
struct known_identity
    : detail::builtin_identity<std::decay_t<BinaryOperation>, std::decay_t<AccumulatorT>> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::builtin_identity<std::decay_t<BinaryOperation>,
                                                  std::decay_t<AccumulatorT>>::exists> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
