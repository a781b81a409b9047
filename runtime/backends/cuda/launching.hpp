// Gives a kernel to the driver, on a stream or as a node of a graph.
//
// A kernel that *starts early* is begun once the threads of the kernel ahead have ended, while
// their stores are still on the way. That hides most of the gap between two kernels.
#pragma once

#include "runtime/backends/cuda/context.hpp"

#include <span>

namespace sheaf::cuda {

void launch_on_stream(context &gpu, stream_handle line, const kernel_node_description &launch,
                      bool starts_early);

/// A node that starts early must follow one kernel alone, and its code must always start early.
graph_node_handle add_kernel_node(context &gpu, graph_handle graph,
                                  std::span<const graph_node_handle> after,
                                  const kernel_node_description &launch, bool starts_early);

} // namespace sheaf::cuda
