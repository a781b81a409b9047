// sycl_ext_oneapi_work_group_static: variables in local memory, one object per declaration.
#pragma once

#include <sheaf/abi/group_static.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_WORK_GROUP_STATIC 1

namespace sycl::ext::oneapi::experimental {

template <class T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "a work_group_static is never constructed or destroyed");
  static_assert(!std::is_const_v<T> && !std::is_volatile_v<T>,
                "a work_group_static cannot hold a const or volatile type");

public:
  work_group_static() = default;
  work_group_static(const work_group_static &) = delete;
  work_group_static &operator=(const work_group_static &) = delete;

  operator T &() const noexcept { return m_storage.value; }
  T *operator&() const noexcept { return __builtin_addressof(m_storage.value); }

  template <class U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  const work_group_static &operator=(const T &value) const noexcept {
    m_storage.value = value;
    return *this;
  }

private:
  sheaf::abi::group_static<T> m_storage;
};

} // namespace sycl::ext::oneapi::experimental
