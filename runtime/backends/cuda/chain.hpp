// A CUDA graph that is a row of kernels, and is given other kernels and arguments for each use.
// Changing a node costs the host a tenth to a half of a launch, and the GPU starts each node of a
// graph sooner than it starts a kernel of a stream.
#pragma once

#include "runtime/backends/cuda/graph.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"

namespace sheaf::cuda {

/// All that the driver needs for one grid.
struct launch_call {
  function_handle function = nullptr;
  dimensions grid{}, block{};
  unsigned shared_bytes = 0;
  abi::ptx_launch parameters{};
  std::vector<std::byte> closure;
  bool starts_early = false;

  void launch_on(context &gpu, stream_handle line) const;
};

/// Use it on one stream only: the driver runs the launches of a graph one after the other.
class chain {
public:
  /// Every node starts as `sample`. A chain that `starts_early` takes only such calls after its
  /// first.
  chain(context &gpu, std::size_t length, const launch_call &sample, bool starts_early);

  /// Takes one call for each node. If this throws, nothing has been enqueued.
  void launch_on(stream_handle line, std::span<const launch_call *const> calls);

private:
  context &m_gpu;
  /// Kept because its nodes are what names those of `m_ready`.
  owned_graph<graph_handle> m_source;
  owned_graph<ready_graph_handle> m_ready;
  std::vector<std::pair<graph_node_handle, launch_call>> m_nodes;
};

} // namespace sheaf::cuda
