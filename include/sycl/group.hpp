#pragma once

#include <sycl/detail/group_memory_operations.hpp>
#include <sycl/h_item.hpp>

namespace sycl {

/// A value that can be stored and compared. Local ids are those of the work-item that asks.
template <int Dimensions = 1> class group : public detail::group_memory_operations {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  explicit group(detail::private_tag) noexcept
      : m_id(detail::group_id<Dimensions>()), m_count(detail::group_count<Dimensions>()),
        m_size(detail::local_size<Dimensions>()) {}

  id_type get_group_id() const noexcept { return m_id; }
  std::size_t get_group_id(int dimension) const noexcept { return get_group_id()[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }
  id_type get_local_id() const noexcept { return detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }

  range_type get_local_range() const noexcept { return m_size; }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }
  range_type get_group_range() const noexcept { return m_count; }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept {
    return detail::linear_index(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const noexcept { return __sheaf_local_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  template <class Function> void parallel_for_work_item(const Function &function) const noexcept {
    run_work_items(function, [&] { call(function, get_local_id(), m_size); });
  }
  template <class Function>
  void parallel_for_work_item(range_type logical, const Function &function) const noexcept {
    run_work_items(function, [&] { cover<0>(function, {}, logical); });
  }

  // SYCL 1.2.1's spellings.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return m_count * m_size; }
  std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }

  friend bool operator==(const group &a, const group &b) noexcept {
    return a.m_id == b.m_id && a.m_count == b.m_count && a.m_size == b.m_size;
  }
  friend bool operator!=(const group &a, const group &b) noexcept { return !(a == b); }

private:
  template <class Function, class Action>
  static void run_work_items(const Function &function, const Action &action) {
    __sheaf_share(__builtin_addressof(function));
    __sheaf_begin_work_items();
    action();
    __sheaf_end_work_items();
    __sheaf_group_barrier(sheaf::abi::memory_scope::work_group);
  }

  template <class Function>
  void call(const Function &function, const id_type &index, const range_type &logical) const {
    constexpr detail::private_tag tag;
    const h_item<Dimensions> own(
        tag, {tag, detail::global_id<Dimensions>(), detail::global_size<Dimensions>()},
        {tag, index, logical}, {tag, get_local_id(), m_size});
    function(own);
  }

  /// Tiles the logical range with the physical one. All work-items share the loops, which keeps the
  /// accesses of neighbours contiguous.
  template <int Dimension, class Function>
  void cover(const Function &function, id_type index, const range_type &logical) const {
    if constexpr (Dimension == Dimensions) {
      call(function, index, logical);
    } else {
      for (std::size_t base = 0; base < logical[Dimension]; base += m_size[Dimension]) {
        index[Dimension] = base + get_local_id(Dimension);
        if (index[Dimension] < logical[Dimension]) cover<Dimension + 1>(function, index, logical);
      }
    }
  }

  id_type m_id;
  range_type m_count;
  range_type m_size;
};

} // namespace sycl
