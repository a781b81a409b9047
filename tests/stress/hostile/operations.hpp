// Copies, fills and launches as steps, between which other work can see them half done.
// All of this runs under the machine's lock, and checks its description against the interface.
#pragma once

#include "tests/stress/hostile/machine.hpp"

#include <sheaf/abi/cpu.hpp>

namespace hostile {

/// Runs the image for x86-64 level 1, which every program has.
struct kernel final : backend::kernel {
  kernel(const sheaf::abi::kernel_descriptor &source, unsigned device);

  const unsigned device;
  const sheaf::abi::cpu_image *image = nullptr;
};

/// Memory aligned for any use, and poisoned.
std::shared_ptr<std::byte> make_block(std::size_t bytes, std::size_t alignment);

enum class source_read : bool { later, at_once };

steps copy_steps(const machine::call &call, const backend::strided_copy &copy, source_read when);
steps fill_steps(const machine::call &call, const backend::pattern_fill &fill);
steps launch_steps(const machine::call &call, const backend::kernel_launch &launch,
                   std::shared_ptr<std::byte> scratch);

} // namespace hostile
