#pragma once

#include <sycl/handler.hpp>

#include <new>

namespace sycl::detail {

/// Storage for the user's kernel or host task. That object is destroyed if `destroy` is set.
class closure {
public:
  closure(std::size_t bytes, std::size_t alignment)
      : m_alignment{alignment},
        m_first(bytes <= sizeof m_inline && alignment <= alignof(std::max_align_t)
                    ? m_inline
                    : ::operator new(bytes, m_alignment)) {}
  closure(const closure &) = delete;
  closure &operator=(const closure &) = delete;
  ~closure() {
    if (destroy) destroy(m_first);
    if (m_first != m_inline) ::operator delete(m_first, m_alignment);
  }

  void *get() const noexcept { return m_first; }

  closure_destructor destroy = nullptr;

private:
  alignas(std::max_align_t) std::byte m_inline[256];
  std::align_val_t m_alignment;
  void *m_first;
};

} // namespace sycl::detail
