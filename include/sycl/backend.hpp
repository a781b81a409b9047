// Native handles out of SYCL objects, and SYCL objects out of native handles. A back end's header
// supplies the types, by specialising `backend_traits`.
#pragma once

#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

// These throw errc::backend_mismatch if the object belongs to another back end. Where the back end
// counts references, each handle comes with one for the caller.
SHEAF_EXPORT native_handle native_of(backend expected, const platform &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const device &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const context &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const queue &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const event &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const kernel &subject);
SHEAF_EXPORT std::vector<native_handle> natives_of(backend expected, const event &subject);
SHEAF_EXPORT std::vector<native_handle> natives_of(backend expected, const bundle_impl &subject);
SHEAF_EXPORT std::vector<native_handle> natives_of(backend expected, buffer_impl &subject);

struct native_input {
  native_handle handle;
  /// Sheaf is to destroy it. Only for a back end that counts no references.
  bool takes_over;
};

/// Takes apart a back end's `input_type`: a handle or, where specialised, something more.
template <class Input, class = void> struct native_source {
  static native_input of(Input native) noexcept { return {to_native_handle(native), false}; }
};
template <class Input> native_input input_from(const Input &native) {
  return native_source<Input>::of(native);
}

SHEAF_EXPORT platform adopt_platform(backend owner, native_handle native);
SHEAF_EXPORT device adopt_device(backend owner, native_handle native);
/// Without `members`, the context has all the devices that the native one has.
SHEAF_EXPORT context adopt_context(backend owner, native_input native,
                                   const std::vector<device> &members,
                                   const async_handler &on_error);
/// If `where` is null, the back end says which device the queue has.
SHEAF_EXPORT queue adopt_queue(backend owner, native_input native, const context &within,
                               const device *where, const property_list &properties,
                               const async_handler &on_error);
SHEAF_EXPORT event adopt_events(backend owner, const std::vector<native_input> &natives,
                                const context &within);
/// `source` is the bundle that it came from, or null.
SHEAF_EXPORT kernel adopt_kernel(backend owner, native_input native, const context &within,
                                 const kernel_bundle<bundle_state::executable> *source);
SHEAF_EXPORT std::shared_ptr<bundle_impl> adopt_bundle(backend owner, native_input native,
                                                       const context &within, bundle_state state);

struct adopted_buffer {
  std::shared_ptr<buffer_impl> impl;
  std::size_t count;
};
SHEAF_EXPORT adopted_buffer adopt_buffer(backend owner, native_input native, const context &within,
                                         const event &available, std::size_t element_bytes,
                                         std::size_t alignment);

template <class T> inline constexpr bool is_vector = false;
template <class T> inline constexpr bool is_vector<std::vector<T>> = true;

} // namespace detail

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T &subject) {
  using result = detail::native_result<backend_return_t<Backend, T>>;
  if constexpr (std::is_same_v<T, event> && detail::is_vector<backend_return_t<Backend, T>>)
    return result::from(detail::natives_of(Backend, subject));
  else if constexpr (std::is_same_v<T, platform> || std::is_same_v<T, device> ||
                     std::is_same_v<T, context> || std::is_same_v<T, queue> ||
                     std::is_same_v<T, event> || std::is_same_v<T, kernel>)
    return result::from(detail::native_of(Backend, subject));
  else
    return result::from(detail::natives_of(Backend, *detail::impl_access::get(subject)));
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform> &native) {
  return detail::adopt_platform(Backend, detail::to_native_handle(native));
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return detail::adopt_device(Backend, detail::to_native_handle(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &native,
                     const async_handler &on_error = {}) {
  if constexpr (Backend == backend::ext_oneapi_level_zero)
    return detail::adopt_context(Backend, detail::input_from(native), native.DeviceList, on_error);
  else
    return detail::adopt_context(Backend, detail::input_from(native), {}, on_error);
}

/// The queue is in order.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &within,
                 const async_handler &on_error = {}) {
  if constexpr (Backend == backend::ext_oneapi_level_zero)
    return detail::adopt_queue(Backend, detail::input_from(native), within, &native.Device,
                               native.Properties, on_error);
  else
    return detail::adopt_queue(Backend, detail::input_from(native), within, nullptr, {}, on_error);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &within) {
  std::vector<detail::native_input> all;
  if constexpr (detail::is_vector<backend_input_t<Backend, event>>)
    for (const auto &each : native) all.push_back(detail::input_from(each));
  else
    all.push_back(detail::input_from(native));
  return detail::adopt_events(Backend, all, within);
}

/// One event, for a back end that takes several.
template <backend Backend>
event make_event(typename backend_input_t<Backend, event>::value_type native,
                 const context &within) {
  return detail::adopt_events(Backend, {detail::input_from(native)}, within);
}

/// Waits for `available`, and copies the contents. They are copied back when the buffer dies.
template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>> &native,
            const context &within, const event &available = {}) {
  static_assert(Dimensions == 1, "make_buffer makes only buffers of one dimension");
  const detail::adopted_buffer made = detail::adopt_buffer(
      Backend, detail::input_from(native), within, available, sizeof(T), alignof(T));
  return {detail::impl_access(), made.impl, range<Dimensions>(made.count), AllocatorT()};
}

template <backend Backend, bundle_state State>
kernel_bundle<State>
make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>> &native,
                   const context &within) {
  return detail::impl_access::make<kernel_bundle<State>>(
      detail::adopt_bundle(Backend, detail::input_from(native), within, State));
}

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel> &native, const context &within) {
  if constexpr (Backend == backend::ext_oneapi_level_zero)
    return detail::adopt_kernel(Backend, detail::input_from(native), within, &native.KernelBundle);
  else
    return detail::adopt_kernel(Backend, detail::input_from(native), within, nullptr);
}

} // namespace sycl
