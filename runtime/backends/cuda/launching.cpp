#include "runtime/backends/cuda/launching.hpp"

#include "support/assert.hpp"

namespace sheaf::cuda {

void launch_on_stream(context &gpu, stream_handle line, const kernel_node_description &launch,
                      bool starts_early) {
  const auto &[x, y, z] = launch.grid;
  const auto &[width, height, depth] = launch.block;
  if (!starts_early)
    return gpu.call(gpu.api.launch, launch.function, x, y, z, width, height, depth,
                    launch.shared_bytes, line, launch.arguments, nullptr);
  const early_start_attribute early;
  const launch_description how{{x, y, z}, {width, height, depth}, launch.shared_bytes, line, &early,
                               1};
  gpu.call(gpu.api.launch_with, &how, launch.function, launch.arguments, nullptr);
}

graph_node_handle add_kernel_node(context &gpu, graph_handle graph,
                                  std::span<const graph_node_handle> after,
                                  const kernel_node_description &launch, bool starts_early) {
  SHEAF_ASSERT(!starts_early || after.size() == 1);
  const std::size_t plain_edges = starts_early ? 0 : after.size();
  graph_node_handle node = nullptr;
  gpu.call(gpu.api.graph_add_kernel, &node, graph, plain_edges != 0 ? after.data() : nullptr,
           plain_edges, &launch);
  if (const early_edge edge; starts_early)
    gpu.call(gpu.api.graph_add_edges, graph, after.data(), &node, &edge, std::size_t{1});
  return node;
}

} // namespace sheaf::cuda
