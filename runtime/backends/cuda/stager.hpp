// Large copies between pageable memory and the GPU.
//
// The driver moves such memory through a pinned buffer on one thread, at a fifth of the bus's
// speed. Here several threads do so at once, each with a buffer of its own.
#pragma once

#include "runtime/backends/cuda/context.hpp"

namespace sheaf::cuda {

/// Whether `far` is the device's linear memory, and the host can surely reach `near` by itself.
bool joins_device_and_plain_memory(context &gpu, const backend::strided_memory &far,
                                   const backend::strided_memory &near);

/// Thread-safe.
class stager {
public:
  explicit stager(context &gpu) : m_gpu(gpu) {}

  /// Returns when the bytes are in place. False if the driver should make this copy. `line` is
  /// idle.
  bool copy(const backend::strided_copy &copy, stream_handle line);

private:
  bool suits(const backend::strided_copy &copy) const;

  context &m_gpu;
  std::mutex m_mutex;
  /// What the driver has been left to copy for lack of buffers.
  std::size_t m_unstaged_bytes = 0;
  /// Never freed, since that would wait for the device.
  void *m_buffers = nullptr;
};

} // namespace sheaf::cuda
