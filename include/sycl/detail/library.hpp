// How the public headers meet libsheaf: the classes they hold handles to, and what is exported.
#pragma once

#include <cstddef>
#include <functional>

#define SHEAF_EXPORT __attribute__((visibility("default")))

namespace sheaf::core {
class command;
} // namespace sheaf::core

namespace sycl {

class context;
class device;
class event;
class handler;
class platform;
class queue;

namespace detail {

class buffer_impl;
class context_impl;
class device_impl;
class platform_impl;
class queue_impl;

/// Opens and makes the handles, whose insides users cannot reach.
struct impl_access {
  template <class Handle> static const auto &get(const Handle &handle) noexcept {
    return handle.m_impl;
  }
  template <class Handle> static auto &change(Handle &handle) noexcept { return handle.m_impl; }
  template <class Handle, class Impl> static Handle make(Impl impl) {
    return Handle(impl_access(), std::move(impl));
  }
};

template <class Handle> struct handle_hash {
  std::size_t operator()(const Handle &handle) const noexcept {
    const auto &impl = impl_access::get(handle);
    return std::hash<std::decay_t<decltype(impl)>>()(impl);
  }
};

/// Defined in sycl/ext/oneapi/weak_object.hpp.
template <class A, class B> bool is_owned_before(const A &a, const B &b) noexcept;

/// Copies of a handle are equal, and nothing else is.
template <class Handle> class compared_by_impl {
public:
  template <class Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owned_before(static_cast<const Handle &>(*this), other);
  }

  friend bool operator==(const Handle &a, const Handle &b) noexcept {
    return impl_access::get(a) == impl_access::get(b);
  }
  friend bool operator!=(const Handle &a, const Handle &b) noexcept { return !(a == b); }
};

} // namespace detail
} // namespace sycl
