#pragma once

#include <sycl/accessor.hpp>
#include <sycl/backend_types.hpp>
#include <sycl/detail/graph_names.hpp>

namespace sycl {
namespace detail {
struct interop_state;
} // namespace detail

/// Gives a host task its queue's native objects. Work that the task puts on the native queue is
/// part of the task: the task's event completes after it.
class SHEAF_EXPORT interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend, class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder>
  auto get_native_mem(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &subject) const {
    using native =
        backend_return_t<Backend, buffer<std::remove_const_t<T>, detail::at_least_1d(Dimensions)>>;
    return detail::native_result<native>::from(
        native_memory(Backend, detail::accessor_access::identity(subject)));
  }
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return detail::native_result<backend_return_t<Backend, queue>>::from(native_queue(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return detail::native_result<backend_return_t<Backend, device>>::from(native_device(Backend));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return detail::native_result<backend_return_t<Backend, context>>::from(native_context(Backend));
  }

  /// True while `finalize` calls a native command, on a back end whose driver has graphs.
  bool ext_codeplay_has_graph() const noexcept;
  template <backend Backend>
  backend_return_t<Backend, detail::executable_graph> ext_codeplay_get_native_graph() const {
    return detail::native_result<backend_return_t<Backend, detail::executable_graph>>::from(
        native_graph(Backend));
  }

private:
  friend detail::impl_access;
  interop_handle(detail::impl_access, detail::interop_state *impl) noexcept : m_impl(impl) {}

  detail::native_handle native_memory(backend expected, detail::accessor_identity identity) const;
  detail::native_handle native_queue(backend expected) const;
  detail::native_handle native_graph(backend expected) const;
  detail::native_handle native_device(backend expected) const;
  detail::native_handle native_context(backend expected) const;

  detail::interop_state *m_impl;
};

} // namespace sycl
