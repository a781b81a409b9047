// The native types of the Level Zero back end, under DPC++'s names. The handles are declared as
// ze_api.h declares them, so that header may come before this one, after it, or not at all.
#pragma once

#include <sheaf/abi/level_zero.hpp>
#include <sycl/backend.hpp>

#include <variant>

#define SYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO 4

using ze_driver_handle_t = struct _ze_driver_handle_t *;
using ze_device_handle_t = struct _ze_device_handle_t *;
using ze_context_handle_t = struct _ze_context_handle_t *;
using ze_command_queue_handle_t = struct _ze_command_queue_handle_t *;
using ze_command_list_handle_t = struct _ze_command_list_handle_t *;
using ze_event_handle_t = struct _ze_event_handle_t *;
using ze_module_handle_t = struct _ze_module_handle_t *;
using ze_kernel_handle_t = struct _ze_kernel_handle_t *;

namespace sycl {

namespace ext::oneapi::level_zero {
/// Who destroys a handle: Sheaf or the program. Level Zero counts no references.
enum class ownership { transfer, keep };
} // namespace ext::oneapi::level_zero

namespace detail {

using ze_ownership = ext::oneapi::level_zero::ownership;
using ze_queue = std::variant<ze_command_queue_handle_t, ze_command_list_handle_t>;

// All are templates, so that a program that uses none does not pay for their members.
template <class Handle> struct ze_input {
  Handle NativeHandle;
  ze_ownership Ownership = ze_ownership::transfer;
};
template <class Handle> struct ze_context_input {
  Handle NativeHandle;
  std::vector<device> DeviceList;
  ze_ownership Ownership = ze_ownership::transfer;
};
template <class Handle> struct ze_queue_input {
  ze_queue_input(Handle handle, device where, ze_ownership owner = ze_ownership::transfer,
                 property_list properties = {})
      : NativeHandle(handle), Ownership(owner), Properties(std::move(properties)), Device(where) {}

  Handle NativeHandle;
  ze_ownership Ownership;
  property_list Properties;
  device Device;
};
template <bundle_state State> struct ze_kernel_input {
  kernel_bundle<State> KernelBundle;
  ze_kernel_handle_t NativeHandle;
  ze_ownership Ownership = ze_ownership::transfer;
};

template <class Input> struct native_source<Input, std::void_t<decltype(Input::Ownership)>> {
  static native_input of(const Input &native) {
    const bool takes_over = native.Ownership == ze_ownership::transfer;
    if constexpr (std::is_pointer_v<decltype(Input::NativeHandle)>)
      return {to_native_handle(native.NativeHandle), takes_over};
    else if (const auto *const list = std::get_if<1>(&native.NativeHandle))
      return {to_native_handle(*list), takes_over};
    else
      return {to_native_handle(std::get<0>(native.NativeHandle)) |
                  sheaf::abi::handle_is_command_queue,
              takes_over};
  }
};

template <class Queue, class List> struct native_result<std::variant<Queue, List>> {
  static std::variant<Queue, List> from(native_handle handle) {
    constexpr native_handle tag = sheaf::abi::handle_is_command_queue;
    if (handle & tag) return native_result<Queue>::from(handle ^ tag);
    return native_result<List>::from(handle);
  }
};

template <class SyclType> struct ze_native;
template <> struct ze_native<platform> : native_types<ze_driver_handle_t> {};
template <> struct ze_native<device> : native_types<ze_device_handle_t> {};
template <> struct ze_native<executable_graph> : native_types<ze_command_list_handle_t> {};
template <>
struct ze_native<context>
    : native_types<ze_context_input<ze_context_handle_t>, ze_context_handle_t> {};
template <> struct ze_native<queue> : native_types<ze_queue_input<ze_queue>, ze_queue> {};
template <>
struct ze_native<event> : native_types<ze_input<ze_event_handle_t>, ze_event_handle_t> {};
template <>
struct ze_native<kernel>
    : native_types<ze_kernel_input<bundle_state::executable>, ze_kernel_handle_t> {};
template <bundle_state State>
struct ze_native<kernel_bundle<State>>
    : native_types<ze_input<ze_module_handle_t>, std::vector<ze_module_handle_t>> {};
template <class T, int Dimensions, class Allocator>
struct ze_native<buffer<T, Dimensions, Allocator>> : native_types<ze_input<void *>, void *> {};

} // namespace detail

template <> class backend_traits<backend::ext_oneapi_level_zero> {
public:
  template <class SyclType> using input_type = typename detail::ze_native<SyclType>::input;
  template <class SyclType> using return_type = typename detail::ze_native<SyclType>::result;
};

} // namespace sycl
