// sycl_ext_oneapi_virtual_mem: a device's memory, which has no address until it is mapped.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::detail {
class physical_mem_impl;
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

enum class address_access_mode : char { none, read, read_write };

/// The memory lives for as long as a copy of this object or a mapping does.
class SHEAF_EXPORT physical_mem : public sycl::detail::compared_by_impl<physical_mem> {
public:
  physical_mem(const device &where, const context &within, std::size_t bytes);
  physical_mem(const queue &owner, std::size_t bytes)
      : physical_mem(owner.get_device(), owner.get_context(), bytes) {}

  void *map(std::uintptr_t first, std::size_t bytes, address_access_mode mode,
            std::size_t offset = 0) const;

  context get_context() const;
  device get_device() const;
  std::size_t size() const noexcept;

private:
  friend sycl::detail::impl_access;

  std::shared_ptr<sycl::detail::physical_mem_impl> m_impl;
};

} // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::physical_mem>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::physical_mem> {};
