#pragma once

#include <sycl/detail/group_memory_operations.hpp>

namespace sycl {

/// Holds nothing: it always stands for the work-group of the work-item that uses it.
template <int Dimensions = 1> class group : public detail::group_memory_operations {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  constexpr explicit group(detail::private_tag) noexcept {}

  id_type get_group_id() const noexcept { return detail::group_id<Dimensions>(); }
  std::size_t get_group_id(int dimension) const noexcept { return get_group_id()[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }
  id_type get_local_id() const noexcept { return detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }

  range_type get_local_range() const noexcept { return detail::local_size<Dimensions>(); }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }
  range_type get_group_range() const noexcept { return detail::group_count<Dimensions>(); }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept {
    return detail::linear_index(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const noexcept { return __sheaf_local_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // SYCL 1.2.1's spellings.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return detail::global_size<Dimensions>(); }
  std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }

  friend bool operator==(const group &, const group &) noexcept { return true; }
  friend bool operator!=(const group &, const group &) noexcept { return false; }
};

} // namespace sycl
