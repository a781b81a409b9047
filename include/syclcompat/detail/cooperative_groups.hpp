// What stands for CUDA's cooperative groups.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/nd_item.hpp>

#include <algorithm>

// <assert.h> hides it under NDEBUG.
extern "C" [[gnu::noreturn]] void __assert_fail(const char *, const char *, unsigned int,
                                                const char *) noexcept;

namespace syclcompat::experimental {

inline constexpr sycl::memory_order barrier_memory_order = sycl::memory_order::seq_cst;

/// Waits for the whole launch, whose work-groups must all be running at once. The CPU promises that
/// for one group only. `counter` starts at zero and serves any number of barriers.
template <int Dimensions = 3, sycl::memory_order Order>
void nd_range_barrier(const sycl::nd_item<Dimensions> &item,
                      const sycl::atomic_ref<unsigned int, Order, sycl::memory_scope::device,
                                             sycl::access::address_space::global_space> &counter) {
  const sycl::group<Dimensions> g = item.get_group();
  // With or without NDEBUG: the launch could otherwise hang.
  if (__sheaf_items_run_in_order() && g.get_group_linear_range() > 1)
    __assert_fail("on the CPU, nd_range_barrier needs a launch of one work-group", __FILE__,
                  __LINE__, "nd_range_barrier");
  sycl::group_barrier(g, sycl::memory_scope::device);
  if (g.leader()) {
    // The groups' shares add up to the top bit, so the last arrival flips it and clears the rest.
    constexpr unsigned int phase = 1U << 31;
    const auto others = static_cast<unsigned int>(g.get_group_linear_range() - 1);
    const unsigned int share = g.get_group_linear_id() == 0 ? phase - others : 1;
    const unsigned int before = counter.fetch_add(share, sycl::memory_order::acq_rel);
    while (((counter.load(sycl::memory_order::acquire) ^ before) & phase) == 0) {
    }
  }
  sycl::group_barrier(g, sycl::memory_scope::device);
}

/// A run of `size` work-items in a work-group: a power of two, up to the sub-group size.
template <int Dimensions = 3> class logical_group {
public:
  logical_group(sycl::nd_item<Dimensions>, sycl::group<Dimensions>, std::uint32_t size)
      : m_size(size) {}
  logical_group(sycl::nd_item<Dimensions>) : m_size(1) {}

  std::uint32_t get_local_linear_id() const { return id_in_parent() % m_size; }
  std::uint32_t get_group_linear_id() const { return id_in_parent() / m_size; }
  /// The last group of its parent may be short.
  std::uint32_t get_local_linear_range() const {
    return std::min(m_size, sycl::detail::work_group_size() - get_group_linear_id() * m_size);
  }
  std::uint32_t get_group_linear_range() const {
    return (sycl::detail::work_group_size() + m_size - 1) / m_size;
  }

private:
  static std::uint32_t id_in_parent() { return __sheaf_local_linear_id(); }

  std::uint32_t m_size;
};

enum class group_type { work_group, sub_group, logical_group, root_group };

/// Any kind of group, chosen at run time.
template <int Dimensions = 3> class group_base {
public:
  group_base(sycl::nd_item<Dimensions> item) : m_item(item), m_logical(item) {}

  std::size_t get_local_linear_id() const {
    return visit([](auto g) -> std::size_t { return g.get_local_linear_id(); });
  }
  std::size_t get_local_linear_range() const {
    return visit([](auto g) -> std::size_t { return g.get_local_linear_range(); });
  }
  /// A logical group waits for its whole sub-group.
  void barrier() const {
    if (m_type == group_type::work_group)
      sycl::group_barrier(m_item.get_group());
    else
      sycl::group_barrier(m_item.get_sub_group());
  }

protected:
  void become(sycl::group<Dimensions>) { m_type = group_type::work_group; }
  void become(sycl::sub_group) { m_type = group_type::sub_group; }
  void become(logical_group<Dimensions> g) {
    m_type = group_type::logical_group;
    m_logical = g;
  }

private:
  template <class Query> std::size_t visit(Query query) const {
    if (m_type == group_type::work_group) return query(m_item.get_group());
    return m_type == group_type::sub_group ? query(m_item.get_sub_group()) : query(m_logical);
  }

  sycl::nd_item<Dimensions> m_item;
  logical_group<Dimensions> m_logical;
  group_type m_type = group_type::work_group;
};

template <class Group, int Dimensions = 3> class group : public group_base<Dimensions> {
public:
  group(Group g, sycl::nd_item<Dimensions> item) : group_base<Dimensions>(item) { this->become(g); }
};

} // namespace syclcompat::experimental
