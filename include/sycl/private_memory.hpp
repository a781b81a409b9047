#pragma once

#include <sycl/group.hpp>

#include <new>

namespace sycl {

/// In a hierarchical kernel, a `T` for each physical work-item.
template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions> &) {
    __sheaf_begin_work_items();
    ::new (own()) holder;
    __sheaf_end_work_items();
  }
  private_memory(const private_memory &other) {
    __sheaf_begin_work_items();
    ::new (own()) holder(*other.own());
    __sheaf_end_work_items();
  }
  private_memory &operator=(const private_memory &other) {
    __sheaf_begin_work_items();
    if (this != &other) *own() = *other.own();
    __sheaf_end_work_items();
    return *this;
  }
  ~private_memory() {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      __sheaf_begin_work_items();
      own()->~holder();
      __sheaf_end_work_items();
    }
  }

  T &operator()(const h_item<Dimensions> &) { return own()->value; }

private:
  /// `T` may be an array.
  struct holder {
    T value;
  };

  holder *own() const { return static_cast<holder *>(__sheaf_own_copy(m_place)); }

  /// Only its address is used.
  alignas(holder) unsigned char m_place[sizeof(holder)];
};

} // namespace sycl
