#include "runtime/backends/cuda/marker.hpp"

#include "runtime/backends/cuda/stream.hpp"
#include "runtime/backends/interface/error.hpp"

namespace sheaf::cuda {

marker::marker(context &gpu, stream &line, std::shared_ptr<epoch> origin)
    : m_gpu(gpu), m_origin(std::move(origin)), m_line(&line), m_position(line.position()),
      m_owned(std::make_shared<pooled_event>(gpu, m_origin ? backend::timing::timed
                                                           : backend::timing::untimed)),
      m_event(m_owned->handle) {
  // Timed events stand between all the launches of their queue, so that no run could form.
  if (m_origin) line.batches().issue_all();
  if (line.batches().offer_event(m_owned))
    m_backlog_position = line.batches().end();
  else
    gpu.call(gpu.api.event_record, m_event, line.handle());
}

event_handle marker::event() {
  if (m_line) m_line->batches().issue_up_to(m_backlog_position);
  return m_event;
}

bool marker::reached() {
  return (!m_line || m_line->batches().has_issued(m_backlog_position)) &&
         ask(m_gpu.api.event_query);
}

void marker::wait() {
  event();
  ask(m_gpu.api.event_synchronize);
}

bool marker::ask(const entry_point<status(event_handle)> &question) {
  return m_line ? m_line->ask(question, m_event, m_position) : m_gpu.is_done(question, m_event);
}

std::uint64_t marker::time_ns() {
  if (!m_origin)
    throw backend::error(backend::failure::not_supported, "this CUDA event was not timed by Sheaf");
  return m_origin->time_of(m_event);
}

} // namespace sheaf::cuda
