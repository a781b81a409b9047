// A native command as a CUDA graph.
//
// A callable that knows of graphs asks for the graph, and may capture the stream itself. One that
// does not would run its work once, at finalize. So the stream is captured until the callable asks.
#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/graph.hpp"
#include "runtime/backends/cuda/stream.hpp"

#include <utility>

namespace sheaf::cuda {
namespace {

class recorder final : public backend::native_recorder {
public:
  recorder(context &gpu, stream_handle line)
      : m_gpu(gpu), m_line(line), m_graph(gpu, gpu.api.graph_destroy) {
    gpu.call(gpu.api.capture_begin, line, capture_relaxed);
  }
  recorder(const recorder &) = delete;
  recorder &operator=(const recorder &) = delete;
  ~recorder() { end_capture(); }

  backend::native_handle native_stream() noexcept override { return backend::to_native(m_line); }
  backend::native_handle native_graph() noexcept override {
    end_capture();
    return backend::to_native(m_graph.handle);
  }

  graph_handle finish() {
    end_capture();
    if (m_outcome != status::success)
      throw backend::error(backend::failure::not_supported,
                           "its work cannot be captured in a CUDA graph: " +
                               m_gpu.api.describe(m_outcome, m_gpu.api.capture_end.symbol));
    return m_graph.handle;
  }

private:
  void end_capture() noexcept {
    if (std::exchange(m_is_capturing, false))
      m_outcome = m_gpu.api.capture_end(m_line, &m_graph.handle);
  }

  context &m_gpu;
  const stream_handle m_line;
  owned_graph<graph_handle> m_graph;
  bool m_is_capturing = true;
  status m_outcome = status::success;
};

class native_graph final : public backend::graph {
public:
  native_graph(context &gpu, graph_handle source) : m_ready(gpu, gpu.api.graph_destroy_ready) {
    gpu.call(gpu.api.graph_instantiate, &m_ready.handle, source, 0ULL);
  }

  void launch(backend::stream &line) override {
    // The executable graphs that hold a sub-graph share it, and may be submitted together.
    const std::lock_guard lock(m_mutex);
    static_cast<stream &>(line).launch_graph(m_ready.handle, {});
  }
  bool update(std::span<const backend::graph_node>) override { return false; }

private:
  std::mutex m_mutex;
  owned_graph<ready_graph_handle> m_ready;
};

} // namespace

std::unique_ptr<backend::graph>
graph_maker::make_native(const std::function<void(backend::native_recorder &)> &record) {
  context &gpu = m_owner.gpu();
  const std::lock_guard lock(m_mutex);
  gpu.throw_if_lost();
  const context::scope current(gpu);
  if (!m_recording_stream)
    gpu.call(gpu.api.stream_create, &m_recording_stream, stream_non_blocking);
  recorder recording(gpu, m_recording_stream);
  record(recording);
  return std::make_unique<native_graph>(gpu, recording.finish());
}

} // namespace sheaf::cuda
