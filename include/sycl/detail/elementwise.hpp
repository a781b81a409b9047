// Lets one template serve scalars, vec, swizzles and marray. ("Vector" means the last three.)
#pragma once

#include <sycl/half_type.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sycl {

template <class DataT, int NumElements> class vec;
template <class DataT, std::size_t NumElements> class marray;

namespace detail {

template <class T>
inline constexpr bool is_float_v =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;
template <class T>
inline constexpr bool is_number_v = std::is_arithmetic_v<T> || std::is_same_v<T, half>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <class T> using bits_of = std::make_unsigned_t<signed_of_size<sizeof(T)>>;

/// The form of an operand. `value` holds its result: a swizzle's is a vec. `with<U>` is that with
/// other elements, and `truth` is the element that comparing it yields.
template <class T> struct scalar_shape {
  static constexpr bool is_vector = false;
  static constexpr bool is_vec = false;
  static constexpr std::size_t size = 1;
  using value = T;
  using element = T;
  using truth = bool;
  template <class U> using with = U;
};
template <class T, int N> struct vec_shape {
  static constexpr bool is_vector = true;
  static constexpr bool is_vec = true;
  static constexpr std::size_t size = N;
  using value = vec<T, N>;
  using element = T;
  using truth = signed_of_size<sizeof(T)>;
  template <class U> using with = vec<U, N>;
};
template <class T, std::size_t N> struct marray_shape {
  static constexpr bool is_vector = true;
  static constexpr bool is_vec = false;
  static constexpr std::size_t size = N;
  using value = marray<T, N>;
  using element = T;
  using truth = bool;
  template <class U> using with = marray<U, N>;
};

template <class T, class = void> struct shape : scalar_shape<T> {};
template <class T> struct shape<T, std::void_t<typename T::sheaf_shape>> : T::sheaf_shape {};

template <class T> inline constexpr bool is_vector_v = shape<T>::is_vector;
template <class T> using value_t = typename shape<T>::value;
template <class T> using element_t = typename shape<T>::element;
template <class T, class Element> using with_element_t = typename shape<T>::template with<Element>;
template <class T> using mask_t = with_element_t<T, typename shape<T>::truth>;

/// Whether `Operand` can stand beside a `Vector`: it has the same form, or is a scalar to repeat.
template <class Operand, class Vector>
inline constexpr bool fits_v = std::is_same_v<value_t<Operand>, Vector> ||
                               std::is_convertible_v<const Operand &, element_t<Vector>>;

/// Element `index` of an operand. A scalar has the same value at every index.
template <class T> constexpr auto element_at(const T &operand, [[maybe_unused]] int index) {
  if constexpr (is_vector_v<T>)
    return operand[shape<T>::size == 1 ? 0 : index];
  else
    return operand;
}

/// Short vectors are spelled out, so that their elements become registers without loop unrolling.
/// Long ones get no indices, and a loop.
template <std::size_t Count>
using spelled_indices = std::make_integer_sequence<int, Count <= 16 ? Count : 0>;

// The next two are objects, because a function would need a second one to unpack the indices, and
// every call instantiates them anew.

template <std::size_t Count, class = spelled_indices<Count>> struct index_walker;
template <std::size_t Count, int... Index>
struct index_walker<Count, std::integer_sequence<int, Index...>> {
  template <class Action> constexpr void operator()([[maybe_unused]] Action action) const {
    if constexpr (sizeof...(Index) == Count)
      (action(Index), ...);
    else
      for (int index = 0; index < static_cast<int>(Count); ++index) action(index);
  }
};
/// `for_each_index<N>(action)` calls `action(i)` for each `i` below `N`, in order.
template <std::size_t Count> inline constexpr index_walker<Count> for_each_index{};

template <class Result, class = spelled_indices<shape<Result>::size>> struct generator;
template <class Result, int... Index>
struct generator<Result, std::integer_sequence<int, Index...>> {
  template <class Element> constexpr Result operator()(Element element) const {
    using T = element_t<Result>;
    if constexpr (sizeof...(Index) > 0) {
      return Result{static_cast<T>(element(Index))...};
    } else {
      Result result;
      for (int index = 0; index < static_cast<int>(result.size()); ++index)
        result[index] = static_cast<T>(element(index));
      return result;
    }
  }
};
/// `generate<Result>(element)` is the scalar or vector whose element `i` is `element(i)`.
template <class Result> inline constexpr generator<Result> generate{};

/// An element of a mask. In a vec, true has every bit set.
#define SHEAF_TRUTH(...) ((__VA_ARGS__) ? -1 : 0)

} // namespace detail
} // namespace sycl
