// The back ends' names, and the types of their native handles.
#pragma once

#include <sycl/detail/library.hpp>

#include <cstdint>
#include <iosfwd>
#include <type_traits>
#include <vector>

// As CL/cl.h declares them. A kernel takes these by value, unlike other pointers.
struct _cl_mem;
struct _cl_sampler;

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

/// A row of a back end's table: what the make_ functions take, and what `get_native` gives.
template <class Input, class Result = Input> struct native_types {
  using input = Input;
  using result = Result;
};

/// Makes what a back end's `return_type` is: one handle or, where specialised, something more.
template <class Native> struct native_result {
  static Native from(native_handle handle) noexcept {
    if constexpr (std::is_pointer_v<Native>)
      return reinterpret_cast<Native>(handle); // NOLINT(performance-no-int-to-ptr)
    else
      return static_cast<Native>(handle);
  }
  static Native from(const std::vector<native_handle> &handles) { return from(handles.at(0)); }
};

template <class Native> struct native_result<std::vector<Native>> {
  static std::vector<Native> from(native_handle handle) {
    return {native_result<Native>::from(handle)};
  }
  static std::vector<Native> from(const std::vector<native_handle> &handles) {
    std::vector<Native> all;
    all.reserve(handles.size());
    for (const native_handle each : handles) all.push_back(native_result<Native>::from(each));
    return all;
  }
};

template <class Native> native_handle to_native_handle(Native native) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<native_handle>(native);
  else
    return static_cast<native_handle>(native);
}

} // namespace detail
} // namespace sycl
