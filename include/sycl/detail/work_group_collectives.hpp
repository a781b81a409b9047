// Work-group collectives, in three forms. The compiler keeps the one that suits its target.
//
// A SPIR-V driver knows best how to add up a group's numbers.
// Where one thread runs the work-items in order, each folds its value into one cell with an atomic
// operation, whose result is its exclusive prefix. The vectoriser does that in registers.
// Elsewhere, and for operations that no atomic performs, each sub-group combines its own values and
// the first sub-group combines the totals.
//
// Each call owns its group memory, and its last barrier lets a loop run the call again. The
// compiler drops that barrier where nothing needs it.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/sub_group_collectives.hpp>

namespace sycl::detail {

inline constexpr std::uint32_t widest_sub_group = 32;

template <class T, std::size_t Count = 1> T *group_memory() {
  return static_cast<T *>(__sheaf_group_memory(sizeof(T) * Count, alignof(T), 0));
}

inline void work_group_barrier() { __sheaf_group_barrier(sheaf::abi::memory_scope::work_group); }

template <class T> T work_group_broadcast(const T &value, bool is_source) {
  static_assert(is_device_copyable_v<T>,
                "work-items can only exchange values of a device-copyable type");
  T *cell = group_memory<T>();
  if (is_source) __builtin_memcpy(static_cast<void *>(cell), &value, sizeof(T));
  work_group_barrier();
  const T result = *cell;
  work_group_barrier();
  return result;
}

/// The atomic that performs `Op`, or `exchange` if there is none.
template <class T, class Op> constexpr atomic_op atomic_for() {
  constexpr bool is_bool = std::is_same_v<T, bool>;
  if (sizeof(T) > 8 || !std::is_arithmetic_v<T>) return atomic_op::exchange;
  switch (operation_v<Op, T>) {
  case operation::plus: return is_bool ? atomic_op::bit_or : atomic_op::add;
  case operation::bit_and: return atomic_op::bit_and;
  case operation::bit_or: return atomic_op::bit_or;
  case operation::bit_xor: return atomic_op::bit_xor;
  case operation::logical_and: return is_bool ? atomic_op::bit_and : atomic_op::exchange;
  case operation::logical_or: return is_bool ? atomic_op::bit_or : atomic_op::exchange;
  case operation::minimum: return atomic_op::min;
  case operation::maximum: return atomic_op::max;
  default: return atomic_op::exchange;
  }
}
template <class T, class Op>
inline constexpr bool has_atomic_v = atomic_for<T, Op>() != atomic_op::exchange;

template <class T> using cell_t = std::conditional_t<(sizeof(T) < 4), std::int32_t, T>;

/// Folds `value` into `cell`, and returns what the work-items before this one made of it.
template <class Op, class T> T fold_in_order(cell_t<T> *cell, T value) {
  if (__sheaf_local_linear_id() == 0) *cell = known_identity_v<Op, T>;
  const T prefix = static_cast<T>(update_on_device<atomic_for<T, Op>(), cell_t<T>>(
      cell, value, memory_order::relaxed, memory_scope::work_group));
  work_group_barrier();
  return prefix;
}

/// Takes the sub-groups' totals a sub-group's worth at a time; a GPU needs one round. In each,
/// the first sub-group calls `combine(total, count, first)`, where the first `count` work-items
/// hold the totals from sub-group `first` on. Then everyone calls `collect(first)`.
template <class T, class Combine, class Collect>
void gather_sub_group_totals(const T &total, bool holds_total, Combine combine, Collect collect) {
  const sub_group own{private_tag()};
  const std::uint32_t width = __sheaf_sub_group_max_size();
  const std::uint32_t lane = own.get_local_linear_id();
  T *totals = group_memory<T, widest_sub_group>();
  std::uint32_t first = 0;
  do {
    const std::uint32_t slot = own.get_group_linear_id() - first;
    if (holds_total && slot < width) totals[slot] = total;
    work_group_barrier();
    const std::uint32_t left = own.get_group_linear_range() - first;
    if (own.get_group_linear_id() == 0)
      combine(totals[lane < left ? lane : 0], left < width ? left : width, first);
    work_group_barrier();
    collect(first);
    first += width;
  } while (first < own.get_group_linear_range());
}

template <class T, class Op>
inline constexpr bool is_plain_sum_v =
    has_atomic_v<T, Op> && sizeof(T) >= 4 && operation_v<Op, T> == operation::plus;

template <sheaf::abi::group_sum Kind, class T> T sum_by_driver(T value) {
  if constexpr (std::is_same_v<T, float>)
    return __sheaf_group_sum_f32(value, Kind);
  else if constexpr (std::is_same_v<T, double>)
    return __sheaf_group_sum_f64(value, Kind);
  else if constexpr (sizeof(T) == 4)
    return static_cast<T>(__sheaf_group_sum_u32(static_cast<std::uint32_t>(value), Kind));
  else
    return static_cast<T>(__sheaf_group_sum_u64(static_cast<std::uint64_t>(value), Kind));
}

template <class T, class Op> T work_group_reduce(T value, const Op &op) {
  if constexpr (is_plain_sum_v<T, Op>) {
    if (__sheaf_has_group_sums()) return sum_by_driver<sheaf::abi::group_sum::total>(value);
  }
  if constexpr (has_atomic_v<T, Op>) {
    if (__sheaf_items_run_in_order()) {
      auto *cell = group_memory<cell_t<T>>();
      fold_in_order<Op>(cell, value);
      const T result = static_cast<T>(*cell);
      work_group_barrier();
      return result;
    }
  }
  const sub_group own{private_tag()};
  T *result = group_memory<T>();
  gather_sub_group_totals(
      reduce_to_first_lane(value, own.get_local_linear_range(), op), own.leader(),
      [&](T total, std::uint32_t count, std::uint32_t first) {
        total = reduce_to_first_lane(total, count, op);
        if (own.leader()) *result = first == 0 ? total : static_cast<T>(op(*result, total));
      },
      [](std::uint32_t) {});
  return *result;
}

/// The last work-item of each sub-group holds its `total`. The first sub-group gets an arbitrary
/// value.
template <class T, class Op> T fold_earlier_totals(const T &total, const Op &op) {
  const sub_group own{private_tag()};
  const std::uint32_t width = __sheaf_sub_group_max_size();
  const std::uint32_t lane = own.get_local_linear_id(), position = own.get_group_linear_id();
  const bool holds_total = lane + 1 == own.get_local_linear_range();
  T *prefixes = group_memory<T, widest_sub_group>();
  if constexpr (has_atomic_v<T, Op>) {
    // Reading a few totals takes less time than a round of shuffles.
    if (constexpr std::uint32_t few = 8; own.get_group_linear_range() <= few) {
      if (holds_total) prefixes[position] = total;
      work_group_barrier();
      T earlier = prefixes[0];
      for (std::uint32_t other = 1; other + 1 < few; ++other) {
        if (other < position) earlier = static_cast<T>(op(earlier, prefixes[other]));
      }
      work_group_barrier();
      return earlier;
    }
  }
  T earlier_rounds = total, earlier = total;
  gather_sub_group_totals(
      total, holds_total,
      [&](T each, std::uint32_t, std::uint32_t first) {
        each = sub_group_inclusive_scan(each, op);
        if (first != 0) each = static_cast<T>(op(earlier_rounds, each));
        prefixes[lane] = each;
        earlier_rounds = shuffle(each, width - 1);
      },
      [&](std::uint32_t first) {
        if (const std::uint32_t slot = position - 1 - first; slot < width) earlier = prefixes[slot];
      });
  return earlier;
}

/// An exclusive scan gives work-item 0 an arbitrary value.
template <bool Inclusive, class T, class Op> T work_group_scan(T value, const Op &op) {
  if constexpr (is_plain_sum_v<T, Op>) {
    using kind = sheaf::abi::group_sum;
    if (__sheaf_has_group_sums())
      return sum_by_driver<Inclusive ? kind::inclusive : kind::exclusive>(value);
  }
  if constexpr (has_atomic_v<T, Op>) {
    if (__sheaf_items_run_in_order()) {
      const T prefix = fold_in_order<Op>(group_memory<cell_t<T>>(), value);
      return Inclusive ? static_cast<T>(op(prefix, value)) : prefix;
    }
  }
  const sub_group own{private_tag()};
  const std::uint32_t lane = own.get_local_linear_id();
  value = sub_group_inclusive_scan(value, op);
  const T earlier_sub_groups = fold_earlier_totals(value, op);
  if constexpr (!Inclusive) {
    value = from_previous_lane(value);
    if (lane == 0) return earlier_sub_groups;
  }
  return own.get_group_linear_id() == 0 ? value : static_cast<T>(op(earlier_sub_groups, value));
}

} // namespace sycl::detail
