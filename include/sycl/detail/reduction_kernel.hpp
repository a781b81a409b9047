// The kernel behind sycl::reduction. It makes one pass, and repeats its result bit for bit.
//
// Work-items accumulate privately. Each group reduces those values and stores its total in the
// launch's scratch memory. The group that finishes last reduces the totals, in an order that does
// not depend on which group that was, and updates the variables.
#pragma once

#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/detail/range_walk.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

/// What `sycl::reduction` returns. `Target` is a pointer or an accessor to `Count` elements.
template <class T, class Op, int Dimensions, std::size_t Count, bool HasIdentity, class Target>
struct reduction_variable {
  using reducer_type = reducer<T, Op, Dimensions, HasIdentity>;
  using partial = typename monoid<T, Op, HasIdentity>::partial;
  static constexpr std::size_t count = Count;

  static_assert(alignof(partial) <= sheaf::abi::launch_scratch_zeroed,
                "a reduction variable can be aligned to 256 bytes at most");

  Target target;
  monoid<T, Op, HasIdentity> operation;
  bool initialize_to_identity;

  /// Room for every group's totals, rounded so that the next variable's stay aligned.
  static constexpr std::size_t scratch_bytes(std::size_t groups) {
    constexpr std::size_t unit = sheaf::abi::launch_scratch_zeroed;
    return (groups * Count * sizeof(partial) + unit - 1) / unit * unit;
  }

  void store(std::size_t index, const partial &total) const {
    T *variable = nullptr;
    if constexpr (std::is_pointer_v<Target>)
      variable = target + index;
    else
      variable = target.template get_multi_ptr<access::decorated::no>().get();
    if constexpr (HasIdentity)
      *variable = initialize_to_identity ? total : operation.finish(*variable, total);
    else
      *variable = operation.finish(*variable, total);
  }
};

/// One work-item's part in the reduction of one variable.
template <class Variable> class accumulator {
  using partial = typename Variable::partial;

public:
  /// Takes its share of `scratch`.
  accumulator(const Variable &variable, char *&scratch, std::size_t groups)
      : m_variable(variable), m_group_totals(reinterpret_cast<partial *>(scratch)) {
    scratch += Variable::scratch_bytes(groups);
    for_each_element([&](std::size_t i) { m_own[i] = variable.operation.identity; });
  }
  /// The destructor of a device-copyable type has no effect on a device, and need not run.
  ~accumulator() {} // NOLINT(modernize-use-equals-default): the union would make that deleted

  typename Variable::reducer_type make_reducer() { return {m_variable.operation, m_own}; }

  template <class Group> void store_group_total(Group g) const {
    for_each_element([&](std::size_t i) {
      const partial total = work_group_reduce(m_own[i], m_variable.operation.op);
      if (g.leader())
        m_group_totals[i * g.get_group_linear_range() + g.get_group_linear_id()] = total;
    });
  }

  template <class Group> void update_variable(Group g) const {
    const auto &operation = m_variable.operation;
    const std::size_t groups = g.get_group_linear_range();
    for_each_element([&](std::size_t i) {
      partial total = operation.identity;
      const auto add = [&](std::size_t from) {
        total = static_cast<partial>(operation.op(total, m_group_totals[i * groups + from]));
      };
      if (__sheaf_items_run_in_order() || __sheaf_has_group_sums()) {
        share_indices(g, groups, add);
      } else {
        // On NVIDIA, more copies would take registers from the whole kernel.
#pragma unroll 4
        for (std::size_t from = g.get_local_linear_id(); from < groups;
             from += g.get_local_linear_range())
          add(from);
      }
      total = work_group_reduce(total, operation.op);
      if (g.leader()) m_variable.store(i, total);
    });
  }

private:
  /// A scalar gets no loop, so that it becomes a register as soon as the kernel is inlined.
  template <class Action> static void for_each_element(Action action) {
    if constexpr (Variable::count == 1)
      action(0);
    else
      for (std::size_t i = 0; i < Variable::count; ++i) action(i);
  }

  const Variable &m_variable;
  partial *m_group_totals;
  union { // so that `partial` needs no default constructor
    partial m_own[Variable::count == 0 ? 1 : Variable::count];
  };
};

/// True in one group only, once every other group has got here and its stores can be read.
template <class Group> bool is_last_group_to_arrive(Group g, std::uint32_t *arrivals) {
  bool is_last = false;
  if (g.leader()) {
    const std::uint32_t earlier =
        update_on_device<atomic_op::add>(arrivals, 1U, memory_order::acq_rel, memory_scope::device);
    is_last = earlier + 1 == g.get_group_linear_range();
    if (is_last) *arrivals = 0; // for the next launch that uses this memory
  }
  return work_group_broadcast(is_last, g.leader());
}

// What the work-items do with their reducers.

template <int Dimensions, class Kernel> struct range_reduction_work {
  static constexpr int launch_dimensions = 1;
  Kernel kernel;
  range<Dimensions> extent;

  template <class... Reducers> void operator()(Reducers &&...reducers) const {
    walk_range(extent, [&](const id<Dimensions> &index) {
      call_with_item(kernel, index, extent, id<Dimensions>(), reducers...);
    });
  }
};

template <int Dimensions, class Kernel> struct nd_range_reduction_work {
  static constexpr int launch_dimensions = Dimensions;
  Kernel kernel;
  /// An empty launch still runs one group, which may have to initialise the variables.
  bool is_empty;

  template <class... Reducers> void operator()(Reducers &&...reducers) const {
    if (!is_empty) call_with_nd_item<Dimensions>(kernel, reducers...);
  }
};

template <std::size_t Position, class Variable> struct variable_at {
  Variable variable;
};

template <class Work, class Positions, class... Variables> struct reduction_body;
template <class Work, std::size_t... Positions, class... Variables>
struct reduction_body<Work, std::index_sequence<Positions...>, Variables...>
    : variable_at<Positions, Variables>... {
  Work work;

  static constexpr std::size_t group_bytes =
      (0 + ... + (Variables::count * sizeof(typename Variables::partial)));

  static constexpr std::size_t scratch_bytes(std::size_t groups) {
    return (sheaf::abi::launch_scratch_zeroed + ... + Variables::scratch_bytes(groups));
  }

  void operator()() const {
    char *scratch = static_cast<char *>(__sheaf_launch_scratch());
    scratch += sheaf::abi::launch_scratch_zeroed;
    const group<Work::launch_dimensions> g{private_tag()};
    // Braces fix the order in which the accumulators take their shares.
    accumulators all{
        {{variable_at<Positions, Variables>::variable, scratch, g.get_group_linear_range()}}...};
    run(g, static_cast<variable_at<Positions, accumulator<Variables>> &>(all).variable...);
  }

private:
  struct accumulators : variable_at<Positions, accumulator<Variables>>... {};

  template <class Group> void run(Group g, accumulator<Variables> &...each) const {
    work(each.make_reducer()...);
    (each.store_group_total(g), ...);
    if (is_last_group_to_arrive(g, static_cast<std::uint32_t *>(__sheaf_launch_scratch())))
      (each.update_variable(g), ...);
  }
};

} // namespace sycl::detail
