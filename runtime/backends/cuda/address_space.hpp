// Virtual memory on an NVIDIA GPU.
#pragma once

#include "runtime/backends/cuda/context.hpp"
#include "runtime/backends/interface/virtual_memory.hpp"

namespace sheaf::cuda {

class address_space final : public backend::virtual_memory {
public:
  explicit address_space(context &gpu) : m_gpu(gpu), m_here{.location = {.device = gpu.device}} {}

  std::size_t granularity(bool is_recommended) override;
  std::byte *reserve(std::byte *wish, std::size_t bytes) override;
  void unreserve(std::byte *first, std::size_t bytes) override;
  block create(std::size_t bytes) override;
  void destroy(block memory, std::size_t bytes) noexcept override;
  void map(std::byte *first, std::size_t bytes, block memory, std::size_t offset) override;
  void unmap(std::byte *first, std::size_t bytes) override;
  void protect(std::byte *first, std::size_t bytes, backend::page_access access) override;

private:
  context &m_gpu;
  const physical_description m_here;
};

} // namespace sheaf::cuda
