#include "runtime/backends/cuda/allocator.hpp"

#include "runtime/backend/error.hpp"

namespace sheaf::cuda {

using backend::memory_kind;

void *allocator::ask_driver(memory_kind kind, std::size_t bytes) {
  void *first = nullptr;
  try {
    if (kind == memory_kind::host)
      m_gpu.call(m_gpu.api.allocate_host, &first, bytes, host_portable_and_mapped);
    else if (kind == memory_kind::shared)
      m_gpu.call(m_gpu.api.allocate_managed, &first, bytes, managed_attach_global);
    else
      m_gpu.call(m_gpu.api.allocate_device, &first, bytes);
  } catch (const backend::error &problem) {
    if (problem.kind() != backend::failure::out_of_memory) throw;
    return nullptr;
  }
  return first;
}

void allocator::give_to_driver(memory_kind kind, void *first) noexcept {
  m_gpu.release(kind == memory_kind::host ? m_gpu.api.free_host : m_gpu.api.free_device, first);
}

} // namespace sheaf::cuda
