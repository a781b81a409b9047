// Allocating and freeing. An allocation is null if its size is zero or memory is short.
#pragma once

#include <sycl/usm.hpp>
#include <syclcompat/detail/pitched_data.hpp>
#include <syclcompat/device.hpp>

namespace syclcompat {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_MALLOC(name, kind)                                                                   \
  template <class T> T *name(std::size_t count, sycl::queue q = get_default_queue()) {             \
    return sycl::malloc<T>(count, q, sycl::usm::alloc::kind);                                      \
  }                                                                                                \
  inline void *name(std::size_t bytes, sycl::queue q = get_default_queue()) {                      \
    return sycl::malloc(bytes, q, sycl::usm::alloc::kind);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_MALLOC(malloc, device)
SHEAF_MALLOC(malloc_host, host)
SHEAF_MALLOC(malloc_shared, shared)
#undef SHEAF_MALLOC

/// `size` is the bytes in a row, the rows in a slice, and the slices.
SHEAF_EXPORT pitched_data malloc(sycl::range<3> size, sycl::queue q = get_default_queue());

inline void *malloc(std::size_t &pitch, std::size_t row_bytes, std::size_t rows,
                    sycl::queue q = get_default_queue()) {
  const pitched_data made = syclcompat::malloc(sycl::range<3>(row_bytes, rows, 1), q);
  pitch = made.get_pitch();
  return made.get_data_ptr();
}

// Argument-dependent lookup ignores using-directives. So `free(p)` and `memcpy(a, b, n)` still mean
// the C library's when the pointers are to one of syclcompat's types.
namespace c_library_names {

/// Like `sycl::free`, it never blocks.
inline void free(void *allocation, sycl::queue q = get_default_queue()) {
  sycl::free(allocation, q);
}

} // namespace c_library_names
using namespace c_library_names;

inline void wait_and_free(void *allocation, sycl::queue q = get_default_queue()) {
  q.wait();
  sycl::free(allocation, q);
}

/// Returns at once, and frees after `events` and, if `q` is in order, after its earlier work.
SHEAF_EXPORT sycl::event enqueue_free(const std::vector<void *> &allocations,
                                      const std::vector<sycl::event> &events,
                                      sycl::queue q = get_default_queue());

/// What kind of memory an address belongs to.
class SHEAF_EXPORT pointer_attributes {
public:
  void init(const void *address, sycl::queue q = get_default_queue());

  sycl::usm::alloc get_memory_type() const { return m_kind; }
  bool is_memory_shared() const { return m_kind == sycl::usm::alloc::shared; }
  unsigned int get_device_id() const { return m_device_id; }
  // The address, or null if that side cannot use it.
  const void *get_device_pointer() const { return m_address; }
  const void *get_host_pointer() const {
    return m_kind == sycl::usm::alloc::device ? nullptr : m_address;
  }

private:
  sycl::usm::alloc m_kind = sycl::usm::alloc::unknown;
  /// Null unless it is USM.
  const void *m_address = nullptr;
  unsigned int m_device_id = 0;
};

} // namespace syclcompat
