// sycl_ext_oneapi_weak_object: references that keep no SYCL object alive, and an order of owners.
#pragma once

#include <sycl/event.hpp>

#include <optional>

namespace sycl {
namespace ext::oneapi {
template <class Object> class weak_object;
} // namespace ext::oneapi

namespace detail {

/// An object has a shared owner or an address, and an empty `weak_object` has neither.
struct owner_key {
  std::weak_ptr<const void> shared;
  const void *address = nullptr;
};

template <class Object, class = void> inline constexpr bool has_owner = false;
template <class Object>
inline constexpr bool
    has_owner<Object, std::void_t<decltype(&Object::template ext_oneapi_owner_before<Object>)>> =
        true;

template <class Object>
using impl_type = std::decay_t<decltype(impl_access::get(std::declval<const Object &>()))>;

template <class Object> owner_key owner_of(const Object &strong) noexcept {
  if constexpr (std::is_pointer_v<impl_type<Object>>)
    return {{}, impl_access::get(strong)};
  else
    return {impl_access::get(strong)};
}
template <class Object>
const owner_key &owner_of(const ext::oneapi::weak_object<Object> &weak) noexcept {
  return impl_access::get(weak);
}

template <class A, class B> bool is_owned_before(const A &a, const B &b) noexcept {
  const owner_key &first = detail::owner_of(a), &second = detail::owner_of(b);
  return first.address == second.address ? first.shared.owner_before(second.shared)
                                         : std::less<const void *>()(first.address, second.address);
}

/// Commands have no weak counts. So all weak references to an event share one copy of it, and the
/// event has expired when that copy is the last.
SHEAF_EXPORT std::shared_ptr<const event> shared_copy_of(const event &subject);
SHEAF_EXPORT bool is_last_copy(const event &subject) noexcept;

} // namespace detail

namespace ext::oneapi {

template <class Object> class weak_object {
  static_assert(sycl::detail::has_owner<Object>,
                "Sheaf has no weak_object of this class: accessors for kernels, and streams, are "
                "plain values that nothing counts");
  using impl = sycl::detail::impl_type<Object>;
  using access = sycl::detail::impl_access;

public:
  using object_type = Object;

  constexpr weak_object() noexcept = default;
  weak_object(const Object &strong) noexcept : m_impl(sycl::detail::owner_of(strong)) {
    if constexpr (std::is_same_v<Object, event>) {
      m_rest = sycl::detail::shared_copy_of(strong);
    } else {
      const auto rest = std::make_shared<Object>(strong);
      if constexpr (!std::is_pointer_v<impl>) access::change(*rest) = nullptr;
      m_rest = rest;
    }
  }

  void reset() noexcept { *this = {}; }
  void swap(weak_object &other) noexcept { std::swap(*this, other); }

  bool expired() const noexcept {
    if constexpr (std::is_same_v<Object, event>)
      return !m_rest || sycl::detail::is_last_copy(*m_rest);
    else
      return std::is_pointer_v<impl> ? !m_rest : m_impl.shared.expired();
  }
  std::optional<Object> try_lock() const noexcept {
    if constexpr (std::is_pointer_v<impl>) {
      return expired() ? std::nullopt : std::optional(*m_rest);
    } else {
      const auto owner = std::const_pointer_cast<void>(m_impl.shared.lock());
      if (!owner) return std::nullopt;
      Object strong = *m_rest;
      access::change(strong) = std::static_pointer_cast<typename impl::element_type>(owner);
      return strong;
    }
  }
  Object lock() const {
    std::optional<Object> strong = try_lock();
    if (!strong) sycl::detail::throw_error(errc::invalid, "weak_object: the object has expired");
    return *std::move(strong);
  }

  bool owner_before(const Object &other) const noexcept {
    return sycl::detail::is_owned_before(*this, other);
  }
  bool owner_before(const weak_object &other) const noexcept {
    return sycl::detail::is_owned_before(*this, other);
  }

private:
  friend access;

  sycl::detail::owner_key m_impl;
  /// A copy of the object, less its share in the owner. It still has a buffer's range, say.
  std::shared_ptr<const Object> m_rest;
};

template <class Object> struct owner_less {
  template <class A, class B> bool operator()(const A &a, const B &b) const noexcept {
    return sycl::detail::is_owned_before(a, b);
  }
};

} // namespace ext::oneapi
} // namespace sycl
