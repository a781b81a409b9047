// Atomic operations on any 4- or 8-byte type, in kernels and on the host.
//
// The host always uses sequential consistency: on x86 that costs more only for stores.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/memory_enums.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl::detail {

using sheaf::abi::atomic_op;

template <class T>
using atomic_word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T> T load_atomically(T *object, memory_order order, memory_scope scope) noexcept {
  if (!sheaf::on_device()) {
    T value;
    __atomic_load(object, &value, __ATOMIC_SEQ_CST);
    return value;
  }
  if constexpr (sizeof(T) == 4)
    return sycl::bit_cast<T>(__sheaf_atomic_load_u32(object, to_abi(order), to_abi(scope)));
  else
    return sycl::bit_cast<T>(__sheaf_atomic_load_u64(object, to_abi(order), to_abi(scope)));
}

template <class T>
void store_atomically(T *object, T value, memory_order order, memory_scope scope) noexcept {
  const auto word = sycl::bit_cast<atomic_word<T>>(value);
  if (!sheaf::on_device())
    __atomic_store(object, &value, __ATOMIC_SEQ_CST);
  else if constexpr (sizeof(T) == 4)
    __sheaf_atomic_store_u32(object, word, to_abi(order), to_abi(scope));
  else
    __sheaf_atomic_store_u64(object, word, to_abi(order), to_abi(scope));
}

/// Compares bits, and never fails spuriously.
template <class T>
bool compare_exchange(T *object, T &expected, T desired, memory_order success, memory_order failure,
                      memory_scope scope) noexcept {
  if (!sheaf::on_device())
    return __atomic_compare_exchange(object, &expected, &desired, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
  const auto from = sycl::bit_cast<atomic_word<T>>(expected);
  const auto to = sycl::bit_cast<atomic_word<T>>(desired);
  atomic_word<T> found;
  if constexpr (sizeof(T) == 4)
    found = __sheaf_atomic_compare_exchange_u32(object, from, to, to_abi(success), to_abi(failure),
                                                to_abi(scope));
  else
    found = __sheaf_atomic_compare_exchange_u64(object, from, to, to_abi(success), to_abi(failure),
                                                to_abi(scope));
  if (found == from) return true;
  expected = sycl::bit_cast<T>(found);
  return false;
}

/// What `Op` stores. Integers wrap, and a floating-point min or max prefers a number to NaN.
template <atomic_op Op, class T> T updated(T old, T operand) noexcept {
  using wrapping = std::conditional_t<std::is_integral_v<T>, atomic_word<T>, T>;
  if constexpr (Op == atomic_op::exchange)
    return operand;
  else if constexpr (Op == atomic_op::add)
    return static_cast<T>(static_cast<wrapping>(old) + static_cast<wrapping>(operand));
  else if constexpr (Op == atomic_op::sub)
    return static_cast<T>(static_cast<wrapping>(old) - static_cast<wrapping>(operand));
  else if constexpr (Op == atomic_op::bit_and)
    return old & operand;
  else if constexpr (Op == atomic_op::bit_or)
    return old | operand;
  else if constexpr (Op == atomic_op::bit_xor)
    return old ^ operand;
  else if constexpr (Op == atomic_op::min)
    return operand < old || old != old ? operand : old; // NOLINT(misc-redundant-expression)
  else
    return old < operand || old != old ? operand : old; // NOLINT(misc-redundant-expression)
}

/// Returns the old value. `min` and `max` follow the signedness of `T`.
template <atomic_op Op, class T>
T update_on_device(void *object, T operand, memory_order order, memory_scope scope) noexcept {
  constexpr atomic_op op = std::is_unsigned_v<T> && Op == atomic_op::min   ? atomic_op::unsigned_min
                           : std::is_unsigned_v<T> && Op == atomic_op::max ? atomic_op::unsigned_max
                                                                           : Op;
  if constexpr (std::is_same_v<T, float>)
    return __sheaf_atomic_update_f32(object, op, operand, to_abi(order), to_abi(scope));
  else if constexpr (std::is_same_v<T, double>)
    return __sheaf_atomic_update_f64(object, op, operand, to_abi(order), to_abi(scope));
  else if constexpr (sizeof(T) == 4)
    return sycl::bit_cast<T>(__sheaf_atomic_update_u32(
        object, op, sycl::bit_cast<std::uint32_t>(operand), to_abi(order), to_abi(scope)));
  else
    return sycl::bit_cast<T>(__sheaf_atomic_update_u64(
        object, op, sycl::bit_cast<std::uint64_t>(operand), to_abi(order), to_abi(scope)));
}

template <atomic_op Op, class T>
T update_atomically(T *object, T operand, memory_order order, memory_scope scope) noexcept {
  if (sheaf::on_device()) return update_on_device<Op>(object, operand, order, scope);
  T old = load_atomically(object, order, scope);
  while (!compare_exchange(object, old, updated<Op>(old, operand), order, order, scope)) {
  }
  return old;
}

} // namespace sycl::detail
