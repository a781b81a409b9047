// sycl_ext_oneapi_local_memory: local memory that a kernel declares for itself, one object per
// call.
#pragma once

#include <sycl/group_functions.hpp>

#include <new>
#include <utility>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl::ext::oneapi {

template <class T, int Dimensions>
local_ptr<T> group_local_memory_for_overwrite(group<Dimensions> g) {
  static_assert(std::is_trivially_destructible_v<T>, "local memory is never destroyed");
  T *object = sycl::detail::group_memory<T>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (static_cast<void *>(object)) T;
    sycl::group_barrier(g);
  }
  return object;
}

template <class T, int Dimensions, class... Arguments>
local_ptr<T> group_local_memory(group<Dimensions> g, Arguments &&...arguments) {
  static_assert(std::is_trivially_destructible_v<T>, "local memory is never destroyed");
  T *object = sycl::detail::group_memory<T>();
  if (g.leader()) ::new (static_cast<void *>(object)) T{std::forward<Arguments>(arguments)...};
  sycl::group_barrier(g);
  return object;
}

} // namespace sycl::ext::oneapi
