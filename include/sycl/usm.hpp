// Unified shared memory. Every form of allocation comes down to `detail::usm_allocate`.
#pragma once

#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_USM_DEVICE_READ_ONLY 1

namespace sycl {

namespace ext::oneapi::property::usm {
/// A promise, which changes nothing here.
struct device_read_only : sycl::detail::property_tag<sycl::detail::property_id::device_read_only> {
};
} // namespace ext::oneapi::property::usm

namespace detail {

/// Where to allocate: a queue, a device with its context, or only a context for host memory.
struct usm_place {
  usm_place(const queue &owner) : within(owner.get_context()), where(owner.get_device()) {}
  usm_place(const device &where, const context &within) : within(within), where(where) {}
  usm_place(const context &within) : within(within), where(within.get_devices().front()) {}

  context within;
  device where;
};

/// Null if the size is zero or too large, or `alignment` is neither zero nor a power of two.
SHEAF_EXPORT void *usm_allocate(std::size_t count, std::size_t element_bytes, std::size_t alignment,
                                std::size_t element_alignment, const usm_place &place,
                                usm::alloc kind);

template <class T>
T *usm_allocate(std::size_t alignment, std::size_t count, const usm_place &place, usm::alloc kind) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  return static_cast<T *>(
      usm_allocate(count, sizeof(element), alignment, alignof(element), place, kind));
}

} // namespace detail

// Each function exists untyped, counting bytes, and as a template, counting elements. The untyped
// one is no template, so that programs can pass its address around.
#define SHEAF_UNPACK(...) __VA_ARGS__
#define SHEAF_USM_FORMS(prefix, T, suffix, parameters, place, kind)                                \
  prefix T *malloc##suffix(std::size_t count, SHEAF_UNPACK parameters,                             \
                           const property_list & = {}) {                                           \
    return detail::usm_allocate<T>(0, count, {SHEAF_UNPACK place}, kind);                          \
  }                                                                                                \
  prefix T *aligned_alloc##suffix(std::size_t alignment, std::size_t count,                        \
                                  SHEAF_UNPACK parameters, const property_list & = {}) {           \
    return detail::usm_allocate<T>(alignment, count, {SHEAF_UNPACK place}, kind);                  \
  }
#define SHEAF_USM(...)                                                                             \
  SHEAF_USM_FORMS(inline, void, __VA_ARGS__)                                                       \
  SHEAF_USM_FORMS(template <class T>, T, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses)
SHEAF_USM(_device, (const queue &owner), (owner), usm::alloc::device)
SHEAF_USM(_device, (const device &where, const context &within), (where, within),
          usm::alloc::device)
SHEAF_USM(_shared, (const queue &owner), (owner), usm::alloc::shared)
SHEAF_USM(_shared, (const device &where, const context &within), (where, within),
          usm::alloc::shared)
SHEAF_USM(_host, (const queue &owner), (owner), usm::alloc::host)
SHEAF_USM(_host, (const context &within), (within), usm::alloc::host)
SHEAF_USM(, (const queue &owner, usm::alloc kind), (owner), kind)
SHEAF_USM(, (const device &where, const context &within, usm::alloc kind), (where, within), kind)
// NOLINTEND(bugprone-macro-parentheses)

#undef SHEAF_USM
#undef SHEAF_USM_FORMS
#undef SHEAF_UNPACK

/// Never blocks. The memory outlives the work that has already been handed to a device.
SHEAF_EXPORT void free(void *allocation, const context &within);
inline void free(void *allocation, const queue &owner) { free(allocation, owner.get_context()); }

SHEAF_EXPORT usm::alloc get_pointer_type(const void *address, const context &within);
SHEAF_EXPORT device get_pointer_device(const void *address, const context &within);

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "a usm_allocator's memory must be accessible from the host");
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context &within, const device &where, const property_list &properties = {})
      : m_place(where, within), m_properties(properties) {
    // An empty allocation makes the same checks as a real one.
    detail::usm_allocate<void>(0, 0, m_place, Kind);
  }
  usm_allocator(const queue &owner, const property_list &properties = {})
      : usm_allocator(owner.get_context(), owner.get_device(), properties) {}
  // No move: containers go on using an allocator that they have moved from.
  usm_allocator(const usm_allocator &) = default;
  usm_allocator &operator=(const usm_allocator &) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment> &other) noexcept
      : m_place(other.m_place), m_properties(other.m_properties) {}

  T *allocate(std::size_t count) {
    T *const first = detail::usm_allocate<T>(Alignment, count, m_place, Kind);
    if (!first && count != 0)
      detail::throw_error(errc::memory_allocation, "usm_allocator: out of memory");
    return first;
  }
  void deallocate(T *first, std::size_t) { sycl::free(first, m_place.within); }

  template <class Property> bool has_property() const noexcept {
    return m_properties.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return m_properties.get_property<Property>();
  }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment> &other) const noexcept {
    return Kind == OtherKind && Alignment == OtherAlignment &&
           m_place.within == other.m_place.within && m_place.where == other.m_place.where;
  }
  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment> &other) const noexcept {
    return !(*this == other);
  }

private:
  detail::usm_place m_place;
  property_list m_properties;
};

} // namespace sycl
