// A running result of an operation. With no identity to start from, it must be able to be empty.
#pragma once

#include <sycl/functional.hpp>

namespace sycl::detail {

/// Like std::optional, and trivially copyable whenever T is.
template <class T> struct maybe {
  constexpr maybe() : nothing(), present(false) {}
  constexpr maybe(const T &held) : value(held), present(true) {}

  union {
    char nothing[sizeof(T)];
    T value;
  };
  bool present;
};

/// `Op`, with the empty `maybe` as its identity.
template <class Op> struct skipping_empty {
  Op op;

  template <class T> maybe<T> operator()(const maybe<T> &left, const maybe<T> &right) const {
    if (!left.present) return right;
    if (!right.present) return left;
    return static_cast<T>(op(left.value, right.value));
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
    return op(partial(initial), total).value;
  }
};

template <class T, class Op> auto make_monoid(const Op &op) {
  if constexpr (has_known_identity_v<Op, T>)
    return monoid<T, Op, true>{op, known_identity_v<Op, T>};
  else
    return monoid<T, Op, false>{{op}, {}};
}

} // namespace sycl::detail
