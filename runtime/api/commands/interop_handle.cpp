#include "runtime/api/commands/handler.hpp"
#include "runtime/api/commands/interop_state.hpp"

namespace sycl {

backend interop_handle::get_backend() const noexcept {
  return detail::handle_of(m_impl->device).get_backend();
}

detail::native_handle interop_handle::native_memory(backend expected,
                                                    detail::accessor_identity identity) const {
  sheaf::backend::interop *const natives = m_impl->where(expected).driver.natives();
  for (auto &[required, first, bytes, shown] : m_impl->addresses) {
    if (required != identity) continue;
    if (!natives || bytes == 0) return detail::to_native_handle(first);
    if (!shown) shown = detail::translating([&] { return natives->show_memory(first, bytes); });
    return detail::to_native_handle(shown.get());
  }
  detail::fail(errc::invalid, "get_native_mem: the command group does not require this accessor");
}

detail::native_handle interop_handle::native_queue(backend expected) const {
  m_impl->where(expected);
  if (m_impl->stream) return *m_impl->stream;
  if (!m_impl->native_timeline)
    m_impl->native_timeline =
        detail::translating([&] { return &m_impl->owner->timeline_for_host_task(); });
  return m_impl->native_timeline->native();
}

bool interop_handle::ext_codeplay_has_graph() const noexcept {
  return m_impl->recorder && m_impl->recorder->native_graph() != 0;
}

detail::native_handle interop_handle::native_graph(backend expected) const {
  m_impl->where(expected);
  if (!ext_codeplay_has_graph())
    detail::fail(errc::invalid, "ext_codeplay_get_native_graph: this call has no native graph. Ask "
                                "ext_codeplay_has_graph, and use the native queue if it says no");
  return m_impl->recorder->native_graph();
}

detail::native_handle interop_handle::native_device(backend expected) const {
  return m_impl->where(expected).driver.native();
}

detail::native_handle interop_handle::native_context(backend expected) const {
  return detail::translating([&] { return m_impl->where(expected).driver.native_context(); });
}

} // namespace sycl
