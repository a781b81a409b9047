// Atomic operations on plain pointers. Each returns the old value.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>
#include <syclcompat/traits.hpp>

namespace syclcompat {

#define SHEAF_ATOMIC_PARAMETERS                                                                    \
  sycl::access::address_space Space = sycl::access::address_space::generic_space,                  \
                              sycl::memory_order Order = sycl::memory_order::relaxed,              \
                              sycl::memory_scope Scope = sycl::memory_scope::device

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_ATOMIC(operation, Operand)                                                           \
  template <SHEAF_ATOMIC_PARAMETERS, class T>                                                      \
  T atomic_##operation(T *object, Operand<T> operand) {                                            \
    return sycl::atomic_ref<T, Order, Scope, Space>(*object).operation(operand);                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_ATOMIC(fetch_add, arith_t)
SHEAF_ATOMIC(fetch_sub, arith_t)
SHEAF_ATOMIC(fetch_and, type_identity_t)
SHEAF_ATOMIC(fetch_or, type_identity_t)
SHEAF_ATOMIC(fetch_xor, type_identity_t)
SHEAF_ATOMIC(fetch_min, type_identity_t)
SHEAF_ATOMIC(fetch_max, type_identity_t)
SHEAF_ATOMIC(exchange, type_identity_t)
#undef SHEAF_ATOMIC

namespace detail {

template <class Ref, class Next> unsigned int replace_atomically(Ref object, Next next) {
  unsigned int old = object.load(sycl::memory_order::relaxed);
  while (!object.compare_exchange_weak(old, next(old))) {
  }
  return old;
}

} // namespace detail

/// Counts up to `limit`, then starts again at 0.
template <SHEAF_ATOMIC_PARAMETERS>
unsigned int atomic_fetch_compare_inc(unsigned int *object, unsigned int limit) {
  return detail::replace_atomically(sycl::atomic_ref<unsigned int, Order, Scope, Space>(*object),
                                    [=](unsigned int old) { return old < limit ? old + 1 : 0; });
}

/// Counts down to 0, then starts again at `limit`.
template <SHEAF_ATOMIC_PARAMETERS>
unsigned int atomic_fetch_compare_dec(unsigned int *object, unsigned int limit) {
  return detail::replace_atomically(
      sycl::atomic_ref<unsigned int, Order, Scope, Space>(*object),
      [=](unsigned int old) { return old == 0 || old > limit ? limit : old - 1; });
}

template <SHEAF_ATOMIC_PARAMETERS, class T>
T atomic_compare_exchange_strong(T *object, type_identity_t<T> expected, type_identity_t<T> desired,
                                 sycl::memory_order on_success = Order,
                                 sycl::memory_order on_failure = Order) {
  sycl::atomic_ref<T, Order, Scope, Space>(*object).compare_exchange_strong(expected, desired,
                                                                            on_success, on_failure);
  return expected;
}

template <SHEAF_ATOMIC_PARAMETERS, class T, sycl::access::decorated Form>
T atomic_compare_exchange_strong(sycl::multi_ptr<T, Space, Form> object,
                                 type_identity_t<T> expected, type_identity_t<T> desired,
                                 sycl::memory_order on_success = Order,
                                 sycl::memory_order on_failure = Order) {
  return syclcompat::atomic_compare_exchange_strong<Space, Order, Scope>(
      object.get(), expected, desired, on_success, on_failure);
}

#undef SHEAF_ATOMIC_PARAMETERS

/// An object that holds its value, like `std::atomic`, and works in kernels.
template <class T, sycl::memory_scope DefaultScope = sycl::memory_scope::system,
          sycl::memory_order DefaultOrder = sycl::memory_order::seq_cst,
          sycl::access::address_space Space = sycl::access::address_space::generic_space>
class atomic {
  using reference = sycl::atomic_ref<T, DefaultOrder, DefaultScope, Space>;
  using order = sycl::memory_order;
  using scope = sycl::memory_scope;

public:
  static constexpr order default_read_order = reference::default_read_order;
  static constexpr order default_write_order = reference::default_write_order;
  static constexpr order default_read_modify_write_order = DefaultOrder;
  static constexpr scope default_scope = DefaultScope;

  atomic() noexcept = default;
  constexpr atomic(T value) noexcept : m_value(value) {}

  void store(T operand, order how = default_write_order, scope where = DefaultScope) noexcept {
    reference(m_value).store(operand, how, where);
  }
  T load(order how = default_read_order, scope where = DefaultScope) const noexcept {
    return reference(const_cast<T &>(m_value)).load(how, where);
  }
  T exchange(T operand, order how = DefaultOrder, scope where = DefaultScope) noexcept {
    return reference(m_value).exchange(operand, how, where);
  }
  T fetch_add(arith_t<T> operand, order how = DefaultOrder, scope where = DefaultScope) noexcept {
    return reference(m_value).fetch_add(operand, how, where);
  }
  T fetch_sub(arith_t<T> operand, order how = DefaultOrder, scope where = DefaultScope) noexcept {
    return reference(m_value).fetch_sub(operand, how, where);
  }

  // After the values come one or two orders and a scope, as for `sycl::atomic_ref`.
  template <class... How> bool compare_exchange_weak(T &expected, T desired, How... how) noexcept {
    return reference(m_value).compare_exchange_weak(expected, desired, how...);
  }
  template <class... How>
  bool compare_exchange_strong(T &expected, T desired, How... how) noexcept {
    return reference(m_value).compare_exchange_strong(expected, desired, how...);
  }

private:
  T m_value;
};

} // namespace syclcompat
