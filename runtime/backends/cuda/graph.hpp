// CUDA graphs. Kernels, plain copies and plain fills become nodes, with the edges that they were
// given. The rest needs something anew at each launch, such as an upload, and stays on the stream.
#pragma once

#include "runtime/backends/cuda/context.hpp"
#include "runtime/backends/interface/graph.hpp"

namespace sheaf::cuda {

class device;

/// Owns one of the driver's graphs, or one that is ready to launch.
template <class Handle> class owned_graph {
public:
  owned_graph(context &gpu, const entry_point<status(Handle)> &destroy)
      : m_gpu(gpu), m_destroy(destroy) {}
  owned_graph(const owned_graph &) = delete;
  owned_graph &operator=(const owned_graph &) = delete;
  /// The driver keeps what a launch under way needs.
  ~owned_graph() {
    if (handle) m_gpu.release(m_destroy, handle);
  }

  Handle handle = nullptr;

private:
  context &m_gpu;
  const entry_point<status(Handle)> &m_destroy;
};

class graph_maker final : public backend::graph_maker {
public:
  explicit graph_maker(device &owner) : m_owner(owner) {}

  /// Whether the driver has every call that graphs need.
  static bool is_offered(const driver &api);

  bool accepts(const backend::graph_work &work) override;
  std::unique_ptr<backend::graph> make(std::span<const backend::graph_node> nodes) override;
  std::unique_ptr<backend::graph>
  make_native(const std::function<void(backend::native_recorder &)> &record) override;

private:
  device &m_owner;
  /// Held while a native command is being recorded.
  std::mutex m_mutex;
  /// Never destroyed, since the user's libraries remember it.
  stream_handle m_recording_stream = nullptr;
};

} // namespace sheaf::cuda
