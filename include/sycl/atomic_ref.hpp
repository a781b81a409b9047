#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/atomic_operations.hpp>

#include <cstddef>

namespace sycl {

namespace detail {

// The parts of a read-modify-write order that apply to a load and to a store.
constexpr memory_order read_part(memory_order order) {
  if (order == memory_order::release) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::acquire : order;
}
constexpr memory_order write_part(memory_order order) {
  if (order == memory_order::acquire) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::release : order;
}

template <class T>
inline constexpr bool is_atomic_type_v =
    (std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8);

} // namespace detail

template <memory_order Order> struct memory_order_traits {
  static constexpr memory_order read_order = detail::read_part(Order);
  static constexpr memory_order write_order = detail::write_part(Order);
};

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
  static_assert(detail::is_atomic_type_v<T>,
                "atomic_ref takes a 32- or 64-bit integer, float, double or a pointer");
  static_assert(Space != access::address_space::constant_space &&
                    Space != access::address_space::private_space,
                "atomic_ref takes the global, local or generic address space");

  using op = detail::atomic_op;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::read_part(DefaultOrder);
  static constexpr memory_order default_write_order = detail::write_part(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) noexcept : m_object(&object) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    detail::store_atomically(m_object, operand, detail::write_part(order), scope);
  }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }
  T load(memory_order order = default_read_order,
         memory_scope scope = DefaultScope) const noexcept {
    return detail::load_atomically(m_object, detail::read_part(order), scope);
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    return detail::update_atomically<op::exchange>(m_object, operand, order, scope);
  }

#define SHEAF_COMPARE_EXCHANGE(name)                                                               \
  bool name(T &expected, T desired, memory_order success, memory_order failure,                    \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return detail::compare_exchange(m_object, expected, desired, success,                          \
                                    detail::read_part(failure), scope);                            \
  }                                                                                                \
  bool name(T &expected, T desired, memory_order order = DefaultOrder,                             \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return name(expected, desired, order, order, scope);                                           \
  }
  SHEAF_COMPARE_EXCHANGE(compare_exchange_weak)
  SHEAF_COMPARE_EXCHANGE(compare_exchange_strong)
#undef SHEAF_COMPARE_EXCHANGE

#define SHEAF_FETCH(name, which, allowed)                                                          \
  template <class U = T, std::enable_if_t<allowed, int> = 0>                                       \
  T name(difference_type operand, memory_order order = DefaultOrder,                               \
         memory_scope scope = DefaultScope) const noexcept {                                       \
    return fetch<op::which>(operand, order, scope);                                                \
  }
#define SHEAF_FETCH_AND_ASSIGN(name, which, assign, allowed)                                       \
  SHEAF_FETCH(name, which, allowed)                                                                \
  template <class U = T, std::enable_if_t<allowed, int> = 0>                                       \
  T operator assign(difference_type operand) const noexcept {                                      \
    return result_of<op::which>(name(operand), operand);                                           \
  }
  SHEAF_FETCH_AND_ASSIGN(fetch_add, add, +=, detail::is_atomic_type_v<U>)
  SHEAF_FETCH_AND_ASSIGN(fetch_sub, sub, -=, detail::is_atomic_type_v<U>)
  SHEAF_FETCH_AND_ASSIGN(fetch_and, bit_and, &=, std::is_integral_v<U>)
  SHEAF_FETCH_AND_ASSIGN(fetch_or, bit_or, |=, std::is_integral_v<U>)
  SHEAF_FETCH_AND_ASSIGN(fetch_xor, bit_xor, ^=, std::is_integral_v<U>)
  SHEAF_FETCH(fetch_min, min, std::is_arithmetic_v<U>)
  SHEAF_FETCH(fetch_max, max, std::is_arithmetic_v<U>)
#undef SHEAF_FETCH_AND_ASSIGN
#undef SHEAF_FETCH

  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

private:
  template <op Op> static T result_of(T old, difference_type operand) noexcept {
    if constexpr (std::is_pointer_v<T>)
      return Op == op::add ? old + operand : old - operand;
    else
      return detail::updated<Op>(old, operand);
  }

  template <op Op>
  T fetch(difference_type operand, memory_order order, memory_scope scope) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      const std::uintptr_t bytes = operand * sizeof(std::remove_pointer_t<T>);
      return sycl::bit_cast<T>(detail::update_atomically<Op>(
          reinterpret_cast<std::uintptr_t *>(m_object), bytes, order, scope));
    } else {
      return detail::update_atomically<Op>(m_object, operand, order, scope);
    }
  }

  T *m_object;
};

} // namespace sycl
