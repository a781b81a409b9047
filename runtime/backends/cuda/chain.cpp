#include "runtime/backends/cuda/chain.hpp"

#include "runtime/backends/cuda/launching.hpp"
#include "support/assert.hpp"

#include <cstring>

namespace sheaf::cuda {
namespace {

/// The driver only reads the arguments, though its declarations do not say so.
std::array<void *, 2> arguments_of(const launch_call &call) {
  return {const_cast<abi::ptx_launch *>(&call.parameters),
          const_cast<std::byte *>(call.closure.data())};
}

kernel_node_description describe(const launch_call &call, void **arguments) {
  kernel_node_description node{
      .function = call.function, .shared_bytes = call.shared_bytes, .arguments = arguments};
  std::ranges::copy(call.grid, node.grid);
  std::ranges::copy(call.block, node.block);
  return node;
}

bool are_alike(const launch_call &a, const launch_call &b) {
  return a.function == b.function && a.grid == b.grid && a.block == b.block &&
         a.shared_bytes == b.shared_bytes && a.closure == b.closure &&
         std::memcmp(&a.parameters, &b.parameters, sizeof a.parameters) == 0;
}

} // namespace

void launch_call::launch_on(context &gpu, stream_handle line) const {
  launch_on_stream(gpu, line, describe(*this, arguments_of(*this).data()), starts_early);
}

chain::chain(context &gpu, std::size_t length, const launch_call &sample, bool starts_early)
    : m_gpu(gpu), m_source(gpu, gpu.api.graph_destroy), m_ready(gpu, gpu.api.graph_destroy_ready),
      m_nodes(length, {nullptr, sample}) {
  gpu.call(gpu.api.graph_create, &m_source.handle, 0U);
  auto arguments = arguments_of(sample);
  const kernel_node_description description = describe(sample, arguments.data());
  std::span<const graph_node_handle> before;
  for (auto &[node, call] : m_nodes) {
    node =
        add_kernel_node(gpu, m_source.handle, before, description, starts_early && !before.empty());
    before = {&node, 1};
  }
  gpu.call(gpu.api.graph_instantiate, &m_ready.handle, m_source.handle, 0ULL);
}

void chain::launch_on(stream_handle line, std::span<const launch_call *const> calls) {
  SHEAF_ASSERT(calls.size() == m_nodes.size());
  for (std::size_t index = 0; index < calls.size(); ++index) {
    auto &[node, current] = m_nodes[index];
    const launch_call &wanted = *calls[index];
    if (are_alike(current, wanted)) continue;
    // The change leaves the graph's earlier launches alone, even those that have not started.
    auto arguments = arguments_of(wanted);
    const kernel_node_description description = describe(wanted, arguments.data());
    m_gpu.call(m_gpu.api.graph_set_kernel, m_ready.handle, node, &description);
    current = wanted;
  }
  m_gpu.call(m_gpu.api.graph_launch, m_ready.handle, line);
}

} // namespace sheaf::cuda
