#pragma once

#ifdef SYCLCOMPAT_USM_LEVEL_NONE
#error "SYCLCOMPAT_USM_LEVEL_NONE is not supported: all of Sheaf's devices have USM"
#endif

#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <syclcompat/defs.hpp>
#include <syclcompat/detail/allocation.hpp>
#include <syclcompat/detail/device_memory.hpp>
#include <syclcompat/detail/transfers.hpp>

#include <cassert>
#include <cstring>

namespace syclcompat {

/// Uninitialised local memory, one object for each call in a kernel. An array yields a pointer to
/// its first element.
template <class T> std::remove_extent_t<T> *local_mem() {
  T *const object = sycl::ext::oneapi::group_local_memory_for_overwrite<T>(
                        sycl::ext::oneapi::this_work_item::get_work_group<3>())
                        .get();
  if constexpr (std::is_array_v<T>)
    return *object;
  else
    return object;
}

/// The low bits of an address, which tell the places in a group's local memory apart.
template <class T>
std::enable_if_t<std::is_same_v<T, std::uint32_t> || std::is_same_v<T, std::size_t>, T>
ptr_to_int(void *address) {
  return static_cast<T>(reinterpret_cast<std::uintptr_t>(address));
}

} // namespace syclcompat
