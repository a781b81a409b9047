// Markers are CUDA events.
#pragma once

#include "runtime/backends/cuda/clock.hpp"

namespace sheaf::cuda {

class stream;

class marker final : public backend::marker {
public:
  /// Marks the work in `line`. The marker is timed if there is an `origin` to measure from.
  marker(context &gpu, stream &line, std::shared_ptr<epoch> origin);
  /// Adopts an event that stays its owner's.
  marker(context &gpu, event_handle event) : m_gpu(gpu), m_event(event) {}

  bool reached() override;
  void wait() override;
  std::uint64_t time_ns() override;
  backend::native_handle native() override { return backend::to_native(event()); }

  /// Has the event recorded first, if that is still to be done.
  event_handle event();
  /// Null if the event was adopted.
  stream *line() const { return m_line; }
  std::uint64_t position() const { return m_position; }

private:
  bool ask(const entry_point<status(event_handle)> &question);

  context &m_gpu;
  std::shared_ptr<epoch> m_origin;
  stream *m_line = nullptr;
  std::uint64_t m_position = 0;
  /// Where the event stands in its stream's backlog. Zero if it never stood there.
  std::uint64_t m_backlog_position = 0;
  std::shared_ptr<pooled_event> m_owned;
  event_handle m_event;
};

} // namespace sheaf::cuda
