// Native handles out of SYCL objects, and SYCL objects out of native handles. A back end's header
// supplies the types, by specialising `backend_traits`.
#pragma once

#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

// These throw errc::backend_mismatch if the object belongs to another back end.
SHEAF_EXPORT native_handle native_of(backend expected, const device &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const context &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const queue &subject);
SHEAF_EXPORT native_handle native_of(backend expected, const event &subject);

SHEAF_EXPORT device adopt_device(backend owner, native_handle native);
SHEAF_EXPORT context adopt_context(backend owner, native_handle native,
                                   const async_handler &on_error);
SHEAF_EXPORT queue adopt_queue(backend owner, native_handle native, const context &within,
                               const async_handler &on_error);
SHEAF_EXPORT event adopt_event(backend owner, native_handle native, const context &within);

template <class T> inline constexpr bool is_vector = false;
template <class T> inline constexpr bool is_vector<std::vector<T>> = true;

} // namespace detail

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T &subject) {
  using native = backend_return_t<Backend, T>;
  const detail::native_handle handle = detail::native_of(Backend, subject);
  if constexpr (detail::is_vector<native>)
    return {detail::from_native_handle<typename native::value_type>(handle)};
  else
    return detail::from_native_handle<native>(handle);
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return detail::adopt_device(Backend, detail::to_native_handle(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &native,
                     const async_handler &on_error = {}) {
  return detail::adopt_context(Backend, detail::to_native_handle(native), on_error);
}

/// The queue is in order, and runs on the context's first device.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &within,
                 const async_handler &on_error = {}) {
  return detail::adopt_queue(Backend, detail::to_native_handle(native), within, on_error);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &within) {
  return detail::adopt_event(Backend, detail::to_native_handle(native), within);
}

} // namespace sycl
