// Lets one routine serve both the USM and the buffer form of a call.
#pragma once

#include <sycl/sycl.hpp>

#include <optional>
#include <vector>

namespace sheaf::math {

using events = std::vector<sycl::event>;

/// An array that a routine was given.
struct operand {
  operand(const void *first = nullptr) noexcept : first(const_cast<void *>(first)) {}
  template <class T, class Allocator>
  operand(const sycl::buffer<T, 1, Allocator> &typed)
      : buffer(typed.template reinterpret<std::byte, 1>(sycl::range<1>(typed.byte_size()))) {}

  /// Null for a buffer.
  void *first = nullptr;
  std::optional<sycl::buffer<std::byte>> buffer;
};

/// An operand as a kernel holds it. With a `const` T the kernel only reads.
template <class T> class kernel_array {
public:
  kernel_array(sycl::handler &group, operand given) : m_first(static_cast<T *>(given.first)) {
    if (given.buffer && given.buffer->size() != 0) m_bytes = bytes(*given.buffer, group);
  }

  T *get() const noexcept { return m_bytes.empty() ? m_first : reinterpret_cast<T *>(&m_bytes[0]); }

private:
  using bytes =
      sycl::accessor<std::byte, 1,
                     std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write>;
  T *m_first;
  bytes m_bytes;
};

} // namespace sheaf::math
