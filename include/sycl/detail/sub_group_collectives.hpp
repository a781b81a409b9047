// Sub-group collectives for any device-copyable type, from the shuffle and ballot builtins. A
// SPIR-V driver has its own sums, minima and maxima of numbers, which are faster. So has a recent
// NVIDIA GPU, for 32-bit integers.
//
// Every loop runs to the maximum sub-group size, which each target makes a constant.
#pragma once

#include <sycl/detail/shuffle.hpp>
#include <sycl/functional.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::detail {

template <class T, class Op>
inline constexpr bool has_driver_fold_v =
    std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
    (operation_v<Op, T> == operation::plus || operation_v<Op, T> == operation::minimum ||
     operation_v<Op, T> == operation::maximum);

template <sheaf::abi::group_sum Kind, class Op, class T> T fold_by_driver(T value) {
  using sheaf::abi::atomic_op;
  constexpr bool is_least = operation_v<Op, T> == operation::minimum;
  constexpr atomic_op op = operation_v<Op, T> == operation::plus ? atomic_op::add
                           : std::is_signed_v<T> ? (is_least ? atomic_op::min : atomic_op::max)
                           : is_least            ? atomic_op::unsigned_min
                                                 : atomic_op::unsigned_max;
  if constexpr (std::is_same_v<T, float>)
    return __sheaf_sub_group_fold_f32(value, Kind, op);
  else if constexpr (std::is_same_v<T, double>)
    return __sheaf_sub_group_fold_f64(value, Kind, op);
  else if constexpr (sizeof(T) == 4)
    return static_cast<T>(__sheaf_sub_group_fold_u32(static_cast<std::uint32_t>(value), Kind, op));
  else
    return static_cast<T>(__sheaf_sub_group_fold_u64(static_cast<std::uint64_t>(value), Kind, op));
}

template <class T, class Op>
inline constexpr bool has_word_fold_v =
    has_driver_fold_v<T, Op> && sizeof(T) == 4 &&
    (std::is_integral_v<T> || operation_v<Op, T> != operation::plus);

/// Makes a `float`'s bits an integer with the same order, and the other way round.
inline std::int32_t flip_if_negative(std::int32_t bits) { return bits ^ (bits >> 31 & 0x7fffffff); }

template <class Op, class T> T fold_as_words(T value) {
  constexpr auto total = sheaf::abi::group_sum::total;
  if constexpr (std::is_integral_v<T>) {
    return fold_by_driver<total, Op>(value);
  } else {
    using on_integers =
        std::conditional_t<operation_v<Op, T> == operation::minimum, minimum<>, maximum<>>;
    const std::int32_t key = flip_if_negative(__builtin_bit_cast(std::int32_t, value));
    return __builtin_bit_cast(T, flip_if_negative(fold_by_driver<total, on_integers>(key)));
  }
}

/// Combines the values of the first `count` work-items, in order. Work-item 0 gets the result.
template <class T, class Op> T reduce_to_first_lane(T value, std::uint32_t count, const Op &op) {
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  if constexpr (has_word_fold_v<T, Op>) {
    if (__sheaf_has_word_folds())
      return fold_as_words<Op>(lane < count ? value : known_identity_v<Op, T>);
  }
  if constexpr (std::is_same_v<T, bool> && operation_v<Op, T> == operation::logical_or) {
    return __sheaf_ballot(value && lane < count) != 0;
  } else {
    for (std::uint32_t distance = 1; distance < __sheaf_sub_group_max_size(); distance *= 2) {
      const T other = shuffle(value, lane ^ distance);
      if ((lane ^ distance) < count) value = static_cast<T>(op(value, other));
    }
    return value;
  }
}

template <class T, class Op> T sub_group_reduce(T value, const Op &op) {
  if constexpr (has_driver_fold_v<T, Op>) {
    if (__sheaf_has_group_sums()) return fold_by_driver<sheaf::abi::group_sum::total, Op>(value);
  }
  if constexpr (has_word_fold_v<T, Op>) {
    if (__sheaf_has_word_folds()) return fold_as_words<Op>(value);
  }
  const std::uint32_t count = sub_group(private_tag()).get_local_linear_range();
  value = reduce_to_first_lane(value, count, op);
  // In a full sub-group every work-item has combined all the values, in an order of its own.
  constexpr operation which = operation_v<Op, T>;
  constexpr bool order_is_invisible = std::is_integral_v<T>
                                          ? which != operation::unknown
                                          : is_float_v<element_t<T>> && which == operation::plus;
  if (order_is_invisible && count == __sheaf_sub_group_max_size()) return value;
  return shuffle(value, 0);
}

template <class T, class Op> T sub_group_inclusive_scan(T value, const Op &op) {
  if constexpr (has_driver_fold_v<T, Op>) {
    if (__sheaf_has_group_sums())
      return fold_by_driver<sheaf::abi::group_sum::inclusive, Op>(value);
  }
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  for (std::uint32_t distance = 1; distance < __sheaf_sub_group_max_size(); distance *= 2) {
    const T earlier = shuffle(value, lane - distance);
    if (lane >= distance) value = static_cast<T>(op(earlier, value));
  }
  return value;
}

/// Work-item 0 gets an arbitrary value.
template <class T> T from_previous_lane(const T &value) {
  return shuffle(value, __sheaf_sub_group_local_id() - 1);
}

} // namespace sycl::detail
