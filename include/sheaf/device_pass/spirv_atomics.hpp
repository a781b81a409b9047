// SPIR-V's atomic instructions and its fence, for types of 4 and 8 bytes.
#pragma once

#include <sheaf/device_pass/spirv_operands.hpp>
#include <sycl/detail/atomic_operations.hpp>

namespace sycl::detail::spirv_operands {

/// Not deduced, so that an `int` literal serves for any object.
template <class T> using operand = std::enable_if_t<sizeof(T) == 4 || sizeof(T) == 8, T>;

} // namespace sycl::detail::spirv_operands

inline void __spirv_MemoryBarrier(int scope, int semantics) {
  using namespace sycl::detail::spirv_operands;
  sycl::atomic_fence(order_of(semantics), scope_of(scope));
}

template <class T>
sycl::detail::spirv_operands::operand<T> __spirv_AtomicLoad(const T *object, int scope,
                                                            int semantics) {
  using namespace sycl::detail::spirv_operands;
  return sycl::detail::load_atomically(const_cast<T *>(object), order_of(semantics),
                                       scope_of(scope));
}

template <class T>
void __spirv_AtomicStore(T *object, int scope, int semantics,
                         sycl::detail::spirv_operands::operand<T> value) {
  using namespace sycl::detail::spirv_operands;
  sycl::detail::store_atomically(object, value, order_of(semantics), scope_of(scope));
}

template <class T>
T __spirv_AtomicCompareExchange(T *object, int scope, int if_equal, int if_unequal,
                                sycl::detail::spirv_operands::operand<T> desired,
                                sycl::detail::spirv_operands::operand<T> expected) {
  using namespace sycl::detail::spirv_operands;
  sycl::detail::compare_exchange(object, expected, desired, order_of(if_equal),
                                 order_of(if_unequal), scope_of(scope));
  return expected;
}

// `As` is the type in which the instruction computes.
#define SHEAF_SPIRV_ATOMIC(Name, op, As)                                                           \
  template <class T>                                                                               \
  T __spirv_Atomic##Name(T *object, int scope, int semantics,                                      \
                         sycl::detail::spirv_operands::operand<T> value) {                         \
    using namespace sycl::detail::spirv_operands;                                                  \
    return sycl::detail::update_on_device<sheaf::abi::atomic_op::op, As>(                          \
        object, value, order_of(semantics), scope_of(scope));                                      \
  }
SHEAF_SPIRV_ATOMIC(Exchange, exchange, T)
SHEAF_SPIRV_ATOMIC(IAdd, add, T)
SHEAF_SPIRV_ATOMIC(ISub, sub, T)
SHEAF_SPIRV_ATOMIC(And, bit_and, T)
SHEAF_SPIRV_ATOMIC(Or, bit_or, T)
SHEAF_SPIRV_ATOMIC(Xor, bit_xor, T)
SHEAF_SPIRV_ATOMIC(SMin, min, std::make_signed_t<T>)
SHEAF_SPIRV_ATOMIC(SMax, max, std::make_signed_t<T>)
SHEAF_SPIRV_ATOMIC(UMin, min, std::make_unsigned_t<T>)
SHEAF_SPIRV_ATOMIC(UMax, max, std::make_unsigned_t<T>)
SHEAF_SPIRV_ATOMIC(FAddEXT, add, T)
SHEAF_SPIRV_ATOMIC(FMinEXT, min, T)
SHEAF_SPIRV_ATOMIC(FMaxEXT, max, T)
#undef SHEAF_SPIRV_ATOMIC
