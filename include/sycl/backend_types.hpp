// The back ends' names, and the types of their native handles.
#pragma once

#include <sycl/detail/library.hpp>

#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace sycl {

enum class backend {
  ext_oneapi_native_cpu,
  ext_oneapi_cuda,
  opencl,
  ext_oneapi_level_zero,
  ext_oneapi_hip
};

SHEAF_EXPORT std::ostream &operator<<(std::ostream &out, backend which);

/// Specialised by each back end that has native handles.
template <backend Backend> class backend_traits;

template <backend Backend, class SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;
template <backend Backend, class SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

namespace detail {

/// Native handles cross into the library as integers, so that it needs no vendor's header.
using native_handle = std::uintptr_t;

template <class Native> Native from_native_handle(native_handle handle) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<Native>(handle); // NOLINT(performance-no-int-to-ptr)
  else
    return static_cast<Native>(handle);
}

template <class Native> native_handle to_native_handle(Native native) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<native_handle>(native);
  else
    return static_cast<native_handle>(native);
}

} // namespace detail
} // namespace sycl
