// sycl_ext_oneapi_work_group_memory: local memory that a kernel uses as a variable of any type.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/local_accessor.hpp>

#define SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY 1

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate{};

template <class DataT, class Properties = empty_properties_t>
class work_group_memory : sycl::detail::local_view<1> {
  static_assert(std::is_same_v<Properties, empty_properties_t>,
                "no property applies to a work_group_memory");
  template <class T>
  static constexpr bool is_unbounded = std::is_array_v<T> && std::extent_v<T> == 0;
  using element = std::conditional_t<is_unbounded<DataT>, std::remove_extent_t<DataT>, DataT>;

public:
  using value_type = std::remove_all_extents_t<DataT>;

  /// The object must be assigned to before it is used.
  work_group_memory(const indeterminate_t &) {}
  template <class T = DataT, std::enable_if_t<!is_unbounded<T>, int> = 0>
  work_group_memory(handler &group, const Properties & = {}) {
    reserve(1, group, sizeof(element), sycl::detail::checked_alignment<element>::value);
  }
  template <class T = DataT, std::enable_if_t<is_unbounded<T>, int> = 0>
  work_group_memory(std::size_t count, handler &group, const Properties & = {}) {
    reserve(count, group, sizeof(element), sycl::detail::checked_alignment<element>::value);
  }
  work_group_memory(const work_group_memory &other) noexcept : local_view(other) { note_copy(); }
  work_group_memory &operator=(const work_group_memory &) = default;

  DataT *operator&() const noexcept { return static_cast<DataT *>(first()); }
  operator DataT &() const noexcept { return *operator&(); }
  template <class T = DataT, std::enable_if_t<!std::is_array_v<T>, int> = 0>
  const work_group_memory &operator=(const DataT &value) const noexcept {
    *operator&() = value;
    return *this;
  }
  template <access::decorated Form = access::decorated::no>
  local_ptr<value_type, Form> get_multi_ptr() const noexcept {
    return local_ptr<value_type, Form>(static_cast<value_type *>(first()));
  }

private:
  friend handler;
  std::size_t byte_size() const noexcept { return whole().size() * sizeof(element); }
};

} // namespace sycl::ext::oneapi::experimental
