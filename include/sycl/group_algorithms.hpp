// Votes, reductions and scans: over one value from each work-item, and jointly over a range.
// The joint ones start with a barrier, since any work-item may just have written to the range.
#pragma once

#include <sycl/detail/partial_result.hpp>
#include <sycl/group_functions.hpp>

#include <iterator>

namespace sycl {
namespace detail {

template <class Pointer>
using pointee_t = std::remove_cv_t<typename std::iterator_traits<Pointer>::value_type>;

/// Deals the indices below `count` to the work-items. Where work-items become lanes, a loop that is
/// the same for all of them keeps the accesses of neighbours contiguous. NVIDIA's GPUs instead want
/// a body with no test, so that they can load ahead.
template <class Group, class Visit> void share_indices(Group g, std::size_t count, Visit visit) {
  if (!__sheaf_items_run_in_order() && !__sheaf_has_group_sums()) {
    for (std::size_t index = g.get_local_linear_id(); index < count;
         index += g.get_local_linear_range())
      visit(index);
    return;
  }
  for (std::size_t base = 0; base < count; base += g.get_local_linear_range()) {
    const std::size_t index = base + g.get_local_linear_id();
    if (index < count) visit(index);
  }
}

} // namespace detail

template <class Group, class T, class Op>
detail::if_group<Group, T> reduce_over_group([[maybe_unused]] Group g, T x, Op op) {
  if constexpr (detail::is_sub_group_v<Group>)
    return detail::sub_group_reduce(x, op);
  else if constexpr (detail::is_sub_group_part_v<Group>)
    return reduce_in(g, x, op);
  else
    return detail::work_group_reduce(x, op);
}

template <class Group, class V, class T, class Op>
detail::if_group<Group, T> reduce_over_group(Group g, V x, T init, Op op) {
  return static_cast<T>(op(init, sycl::reduce_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class T, class Op>
detail::if_group<Group, T> inclusive_scan_over_group([[maybe_unused]] Group g, T x, Op op) {
  if constexpr (detail::is_sub_group_v<Group>)
    return detail::sub_group_inclusive_scan(x, op);
  else if constexpr (detail::is_sub_group_part_v<Group>)
    return scan_in(g, x, op);
  else
    return detail::work_group_scan<true>(x, op);
}

template <class Group, class V, class Op, class T>
detail::if_group<Group, T> inclusive_scan_over_group(Group g, V x, Op op, T init) {
  return static_cast<T>(op(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class V, class T, class Op>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, V x, T init, Op op) {
  T prefix = static_cast<T>(x);
  if constexpr (detail::is_sub_group_v<Group>)
    prefix = detail::from_previous_lane(detail::sub_group_inclusive_scan(prefix, op));
  else if constexpr (detail::is_sub_group_part_v<Group>)
    prefix = shuffle_in(g, scan_in(g, prefix, op), g.get_local_linear_id() - 1);
  else
    prefix = detail::work_group_scan<false>(prefix, op);
  return g.leader() ? init : static_cast<T>(op(init, prefix));
}

template <class Group, class T, class Op>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, T x, Op op) {
  static_assert(has_known_identity_v<Op, T>,
                "this operation has no known identity, so the scan needs an initial value");
  return sycl::exclusive_scan_over_group(g, x, known_identity_v<Op, T>, op);
}

template <class Group>
detail::if_group<Group, bool> any_of_group([[maybe_unused]] Group g, bool vote) {
  if constexpr (detail::is_sub_group_v<Group>)
    return __sheaf_ballot(vote) != 0;
  else
    return sycl::reduce_over_group(g, vote, logical_or<bool>());
}
template <class Group> detail::if_group<Group, bool> all_of_group(Group g, bool vote) {
  return !sycl::any_of_group(g, !vote);
}
template <class Group> detail::if_group<Group, bool> none_of_group(Group g, bool vote) {
  return !sycl::any_of_group(g, vote);
}

template <class Group, class T, class Predicate>
detail::if_group<Group, bool> any_of_group(Group g, T x, Predicate holds) {
  return sycl::any_of_group(g, static_cast<bool>(holds(x)));
}
template <class Group, class T, class Predicate>
detail::if_group<Group, bool> all_of_group(Group g, T x, Predicate holds) {
  return sycl::all_of_group(g, static_cast<bool>(holds(x)));
}
template <class Group, class T, class Predicate>
detail::if_group<Group, bool> none_of_group(Group g, T x, Predicate holds) {
  return !sycl::any_of_group(g, x, holds);
}

template <class Group, class Pointer, class Predicate>
detail::if_group<Group, bool> joint_any_of(Group g, Pointer first, Pointer last, Predicate holds) {
  sycl::group_barrier(g);
  bool found = false;
  detail::share_indices(g, last - first,
                        [&](std::size_t i) { found |= static_cast<bool>(holds(first[i])); });
  return sycl::any_of_group(g, found);
}
template <class Group, class Pointer, class Predicate>
detail::if_group<Group, bool> joint_all_of(Group g, Pointer first, Pointer last, Predicate holds) {
  return !sycl::joint_any_of(g, first, last, [&](auto &&x) { return !holds(x); });
}
template <class Group, class Pointer, class Predicate>
detail::if_group<Group, bool> joint_none_of(Group g, Pointer first, Pointer last, Predicate holds) {
  return !sycl::joint_any_of(g, first, last, holds);
}

template <class Group, class Pointer, class T, class Op>
detail::if_group<Group, T> joint_reduce(Group g, Pointer first, Pointer last, T init, Op op) {
  sycl::group_barrier(g);
  const auto monoid = detail::make_monoid<T>(op);
  using partial = typename decltype(monoid)::partial;
  partial own = monoid.identity;
  detail::share_indices(g, last - first, [&](std::size_t i) {
    own = static_cast<partial>(monoid.op(own, partial(static_cast<T>(first[i]))));
  });
  return monoid.finish(init, sycl::reduce_over_group(g, own, monoid.op));
}

template <class Group, class Pointer, class Op>
detail::if_group<Group, detail::pointee_t<Pointer>> joint_reduce(Group g, Pointer first,
                                                                 Pointer last, Op op) {
  using T = detail::pointee_t<Pointer>;
  if constexpr (has_known_identity_v<Op, T>) {
    return sycl::joint_reduce(g, first, last, known_identity_v<Op, T>, op);
  } else {
    sycl::group_barrier(g);
    return first == last ? T() : sycl::joint_reduce(g, first + 1, last, T(*first), op);
  }
}

namespace detail {

/// Scans a group's worth of elements at a time, and carries the total along.
template <bool Inclusive, class Group, class In, class Out, class T, class Op>
void scan_together(Group g, In first, std::size_t count, Out result, T carried, const Op &op) {
  const std::size_t size = g.get_local_linear_range();
  for (std::size_t base = 0; base < count; base += size) {
    const std::size_t index = base + g.get_local_linear_id();
    // Work-items past the end come last, so what they contribute is never stored.
    T x = carried;
    if (index < count) x = static_cast<T>(first[index]);
    const T before = sycl::exclusive_scan_over_group(g, x, carried, op);
    const T after = static_cast<T>(op(before, x));
    if (index < count) result[index] = Inclusive ? after : before;
    carried = sycl::group_broadcast(g, after, size - 1);
  }
}

template <bool Inclusive, class In, class Out, class T, class Op>
void scan_alone(In first, std::size_t count, Out result, T before, const Op &op) {
  for (std::size_t index = 0; index < count; ++index) {
    const T after = static_cast<T>(op(before, static_cast<T>(first[index])));
    result[index] = Inclusive ? after : before;
    before = after;
  }
}

template <bool Inclusive, class Group, class In, class Out, class T, class Op>
Out joint_scan(Group g, In first, In last, Out result, T init, Op op) {
  const std::size_t count = last - first;
  sycl::group_barrier(g);
  // Where one thread runs the group, a plain loop does the least work.
  if (!__sheaf_items_run_in_order())
    detail::scan_together<Inclusive>(g, first, count, result, init, op);
  else if (g.leader())
    detail::scan_alone<Inclusive>(first, count, result, init, op);
  sycl::group_barrier(g);
  return result + count;
}

} // namespace detail

template <class Group, class In, class Out, class T, class Op>
detail::if_group<Group, Out> joint_exclusive_scan(Group g, In first, In last, Out result, T init,
                                                  Op op) {
  return detail::joint_scan<false>(g, first, last, result, init, op);
}

template <class Group, class In, class Out, class Op>
detail::if_group<Group, Out> joint_exclusive_scan(Group g, In first, In last, Out result, Op op) {
  using T = detail::pointee_t<Out>;
  static_assert(has_known_identity_v<Op, T>,
                "this operation has no known identity, so the scan needs an initial value");
  return detail::joint_scan<false>(g, first, last, result, known_identity_v<Op, T>, op);
}

template <class Group, class In, class Out, class Op, class T>
detail::if_group<Group, Out> joint_inclusive_scan(Group g, In first, In last, Out result, Op op,
                                                  T init) {
  return detail::joint_scan<true>(g, first, last, result, init, op);
}

template <class Group, class In, class Out, class Op>
detail::if_group<Group, Out> joint_inclusive_scan(Group g, In first, In last, Out result, Op op) {
  using T = detail::pointee_t<Out>;
  if constexpr (has_known_identity_v<Op, T>) {
    return detail::joint_scan<true>(g, first, last, result, known_identity_v<Op, T>, op);
  } else {
    sycl::group_barrier(g);
    if (first == last) return result;
    const T head = static_cast<T>(*first);
    sycl::group_barrier(g); // the scan may be in place
    if (g.leader()) *result = head;
    return detail::joint_scan<true>(g, first + 1, last, result + 1, head, op);
  }
}

} // namespace sycl
