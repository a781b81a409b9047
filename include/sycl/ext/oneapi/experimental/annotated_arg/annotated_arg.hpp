// sycl_ext_oneapi_annotated_arg: a kernel's argument whose type carries properties.
#pragma once

#include <sycl/detail/annotations.hpp>
#include <sycl/device_copyable.hpp>

#define SYCL_EXT_ONEAPI_ANNOTATED_ARG 1

namespace sycl::ext::oneapi::experimental {
template <class T, class Properties = empty_properties_t> class annotated_arg;
} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <class T> const T &unannotated(const T &value) { return value; }
template <class T, class P>
T unannotated(const ext::oneapi::experimental::annotated_arg<T, P> &wrapped) {
  return wrapped;
}

/// Hidden friends, which are found only if an operand is an `annotated_arg`.
class annotated_operators {
  template <class... Operands>
  using if_annotated =
      std::enable_if_t<(std::is_base_of_v<annotated_operators, Operands> || ...), int>;

#define SHEAF_BINARY(op)                                                                           \
  template <class A, class B, if_annotated<A, B> = 0>                                              \
  friend auto operator op(const A &a, const B &b) {                                                \
    return detail::unannotated(a) op detail::unannotated(b);                                       \
  }
#define SHEAF_UNARY(op)                                                                            \
  template <class A, if_annotated<A> = 0> friend auto operator op(const A &a) {                    \
    return op detail::unannotated(a);                                                              \
  }
  SHEAF_BINARY(+)
  SHEAF_BINARY(-)
  SHEAF_BINARY(*)
  SHEAF_BINARY(/)
  SHEAF_BINARY(%)
  SHEAF_BINARY(&)
  SHEAF_BINARY(|)
  SHEAF_BINARY(^)
  SHEAF_BINARY(<<)
  SHEAF_BINARY(>>)
  SHEAF_BINARY(<)
  SHEAF_BINARY(<=)
  SHEAF_BINARY(>)
  SHEAF_BINARY(>=)
  SHEAF_BINARY(==)
  SHEAF_BINARY(!=)
  SHEAF_UNARY(+)
  SHEAF_UNARY(-)
  SHEAF_UNARY(!)
  SHEAF_UNARY(~)
#undef SHEAF_UNARY
#undef SHEAF_BINARY
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class T, class Properties>
class annotated_arg : public sycl::detail::annotations<Properties>,
                      sycl::detail::annotated_operators {
public:
  annotated_arg() noexcept = default;
  template <class... Given>
  annotated_arg(const T &value, const Given &...) noexcept : m_value(value) {
    annotated_arg::template check_given<Given...>();
  }
  template <class U, class Others, class... Given>
  explicit annotated_arg(const annotated_arg<U, Others> &other, const Given &...) noexcept
      : m_value(sycl::detail::unannotated(other)) {
    annotated_arg::template check_given<Others, Given...>();
  }

  operator T() const noexcept { return m_value; }
  template <class Index> decltype(auto) operator[](const Index &index) const {
    return m_value[index];
  }
  template <class U = T, std::enable_if_t<std::is_pointer_v<U>, int> = 0>
  U operator->() const noexcept {
    return m_value;
  }

private:
  T m_value;
};

template <class T, class... Given>
annotated_arg(T, Given...) -> annotated_arg<T, sycl::detail::merged<Given...>>;
template <class T, class Old, class... Given>
annotated_arg(annotated_arg<T, Old>, Given...)
    -> annotated_arg<T, sycl::detail::merged<Old, Given...>>;

} // namespace sycl::ext::oneapi::experimental

template <class T, class Properties>
struct sycl::is_device_copyable<sycl::ext::oneapi::experimental::annotated_arg<T, Properties>>
    : sycl::is_device_copyable<T> {};
