// SYCL 1.2.1's atomic class, which SYCL 2020 deprecates in favour of atomic_ref.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space Space = access::address_space::global_space> class atomic {
  static constexpr memory_scope scope =
      Space == access::address_space::local_space ? memory_scope::work_group : memory_scope::device;

public:
  using value_type = T;

  template <class Pointee, access::decorated Form>
  atomic(multi_ptr<Pointee, Space, Form> object) : m_object(reinterpret_cast<T *>(object.get())) {
    static_assert(sizeof(Pointee) == sizeof(T), "the pointer's element has another size");
  }

  void store(T operand, memory_order order = memory_order::relaxed) const {
    ref().store(operand, order);
  }
  T load(memory_order order = memory_order::relaxed) const { return ref().load(order); }
  bool compare_exchange_strong(T &expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const {
    return ref().compare_exchange_strong(expected, desired, success, failure);
  }

#define SHEAF_ATOMIC_UPDATES(X)                                                                    \
  X(exchange)                                                                                      \
  X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)
#define SHEAF_MEMBER(name)                                                                         \
  T name(T operand, memory_order order = memory_order::relaxed) const {                            \
    return ref().name(operand, order);                                                             \
  }
  SHEAF_ATOMIC_UPDATES(SHEAF_MEMBER)
#undef SHEAF_MEMBER

private:
  auto ref() const { return atomic_ref<T, memory_order::relaxed, scope, Space>(*m_object); }

  T *m_object;
};

template <class T, access::address_space Space>
void atomic_store(atomic<T, Space> object, typename atomic<T, Space>::value_type operand,
                  memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <class T, access::address_space Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T &expected,
                                    typename atomic<T, Space>::value_type desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define SHEAF_FUNCTION(name)                                                                       \
  template <class T, access::address_space Space>                                                  \
  T atomic_##name(atomic<T, Space> object, typename atomic<T, Space>::value_type operand,          \
                  memory_order order = memory_order::relaxed) {                                    \
    return object.name(operand, order);                                                            \
  }
SHEAF_ATOMIC_UPDATES(SHEAF_FUNCTION)
#undef SHEAF_FUNCTION
#undef SHEAF_ATOMIC_UPDATES

} // namespace sycl
