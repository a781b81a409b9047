// Turns a launch into the driver's terms: a function, blocks and shared memory.
#pragma once

#include "runtime/backends/cuda/kernel.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"

namespace sheaf::cuda {

/// How the driver is to launch a kernel. `parameters` still lacks the scratch memory.
struct launch_plan {
  const function *code;
  dimensions block;
  unsigned shared_bytes = 0;
  abi::ptx_launch parameters{};
  /// How many work-groups share a block.
  unsigned stacked_groups = 1;

  dimensions blocks_for(dimensions groups) const {
    return {groups[0] / stacked_groups, groups[1], groups[2]};
  }
  /// For a launch that `is_one_plain_call`.
  dimensions only_grid() const {
    const auto &[x, y, z] = parameters.group_count;
    return blocks_for({unsigned(x), unsigned(y), unsigned(z)});
  }
  kernel_node_description describe(dimensions grid, void **arguments) const {
    return {code->handle,
            {grid[0], grid[1], grid[2]},
            {block[0], block[1], block[2]},
            shared_bytes,
            arguments};
  }
};

/// Whether the launch is one grid that needs nothing besides its arguments, as a graph's node does.
bool is_one_plain_call(const backend::kernel_launch &launch);

/// Compiles the entry on first use. Throws if the launch needs too much local memory.
launch_plan plan_launch(program &code, const backend::kernel_launch &launch,
                        const backend::device_properties &card);

} // namespace sheaf::cuda
