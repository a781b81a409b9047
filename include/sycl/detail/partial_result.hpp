// A running result of an operation. With no identity to start from, it must be able to be empty.
#pragma once

#include <sycl/device_copyable.hpp>
#include <sycl/functional.hpp>

#include <new>

namespace sycl::detail {

/// Makes a device-copyable type, such as std::pair, trivially copyable.
template <class T> class as_bytes_of {
public:
  as_bytes_of(const T &value) { ::new (static_cast<void *>(m_bytes)) T(value); }
  operator const T &() const { return *reinterpret_cast<const T *>(m_bytes); }

private:
  alignas(T) unsigned char m_bytes[sizeof(T)];
};

/// Like std::optional, but trivially copyable.
template <class T> struct maybe {
  static_assert(is_device_copyable_v<T>, "a reduction variable must be device-copyable");

  constexpr maybe() : nothing(), present(false) {}
  constexpr maybe(const T &held) : value(held), present(true) {}

  const T &get() const { return value; }

  union {
    char nothing[sizeof(T)];
    std::conditional_t<std::is_trivially_copyable_v<T>, T, as_bytes_of<T>> value;
  };
  bool present;
};

/// `Op`, with the empty `maybe` as its identity.
template <class Op> struct skipping_empty {
  Op op;

  template <class T> maybe<T> operator()(const maybe<T> &left, const maybe<T> &right) const {
    if (!left.present) return right;
    if (!right.present) return left;
    return static_cast<T>(op(left.get(), right.get()));
  }
};

/// An operation on `partial`s, and their identity.
template <class T, class Op, bool HasIdentity> struct monoid {
  using partial = T;
  Op op;
  T identity;

  T finish(const T &initial, const T &total) const { return static_cast<T>(op(initial, total)); }
};
template <class T, class Op> struct monoid<T, Op, false> {
  using partial = maybe<T>;
  skipping_empty<Op> op;
  maybe<T> identity;

  T finish(const T &initial, const partial &total) const {
    return op(partial(initial), total).get();
  }
};

template <class T, class Op> auto make_monoid(const Op &op) {
  if constexpr (has_known_identity_v<Op, T>)
    return monoid<T, Op, true>{op, known_identity_v<Op, T>};
  else
    return monoid<T, Op, false>{{op}, {}};
}

} // namespace sycl::detail
