#include "runtime/backends/cuda/address_space.hpp"

#include "runtime/backends/interface/error.hpp"

namespace sheaf::cuda {
namespace {

constexpr std::uint64_t no_flags = 0;

/// A static object may give memory back after the driver has shut down, and taken it all.
void require_released(const driver &api, status result, const char *symbol) {
  if (result != status::success && result != status::deinitialized) api.fail(result, symbol);
}

} // namespace

// Granularity and addresses need no context, so a GPU that gets no memory is not opened.
std::size_t address_space::granularity(bool is_recommended) {
  std::size_t bytes = 0;
  m_gpu.usable_driver().call(m_gpu.api.page_granularity, &bytes, &m_here, int{is_recommended});
  return bytes;
}

std::byte *address_space::reserve(std::byte *wish, std::size_t bytes) {
  void *first = nullptr;
  m_gpu.usable_driver().call(m_gpu.api.address_reserve, &first, bytes, std::size_t{0}, wish,
                             no_flags);
  return static_cast<std::byte *>(first);
}

void address_space::unreserve(std::byte *first, std::size_t bytes) {
  const driver &api = m_gpu.usable_driver();
  const status result = api.address_free(first, bytes);
  if (!m_gpu.is_lost()) require_released(api, result, api.address_free.symbol);
}

address_space::block address_space::create(std::size_t bytes) {
  block memory = 0;
  m_gpu.call(m_gpu.api.physical_create, &memory, bytes, &m_here, no_flags);
  return memory;
}

void address_space::destroy(block memory, std::size_t) noexcept {
  m_gpu.release(m_gpu.api.physical_release, memory);
}

void address_space::map(std::byte *first, std::size_t bytes, block memory, std::size_t offset) {
  const status result = m_gpu.attempt(m_gpu.api.map, first, bytes, offset, memory, no_flags);
  if (result == status::not_supported)
    throw backend::error(backend::failure::not_supported,
                         "the NVIDIA driver maps only the whole of a physical_mem");
  if (result != status::success) m_gpu.api.fail(result, m_gpu.api.map.symbol);
}

void address_space::unmap(std::byte *first, std::size_t bytes) {
  const driver &api = m_gpu.usable_driver();
  const status result = api.unmap(first, bytes);
  if (!m_gpu.is_lost()) require_released(api, result, api.unmap.symbol);
}

void address_space::protect(std::byte *first, std::size_t bytes, backend::page_access access) {
  using backend::page_access;
  const access_description wanted{m_here.location, access == page_access::none ? page_rights::none
                                                   : access == page_access::read
                                                       ? page_rights::read
                                                       : page_rights::read_write};
  m_gpu.call(m_gpu.api.set_access, first, bytes, &wanted, std::size_t{1});
}

} // namespace sheaf::cuda
