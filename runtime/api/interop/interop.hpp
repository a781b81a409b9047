// What get_native and the make_ functions share.
#pragma once

#include "runtime/api/objects.hpp"
#include "runtime/backends/interface/interop.hpp"

#include <sycl/backend.hpp>

namespace sycl::detail {

using sheaf::backend::native_hold;
using sheaf::backend::native_type;

/// Throws errc::backend_mismatch unless the back ends are the same.
void require_backend(backend expected, backend actual);

/// Throws errc::feature_not_supported if the back end has only the simplest handles.
sheaf::backend::interop &natives_on(device_impl &where);
/// The device that stands for a context of that back end.
device_impl &first_worker(backend expected, const context &within);

/// Returns the handle, with a reference for the user where the back end counts references.
native_handle hand_out(device_impl &where, native_type type, native_handle handle);
/// Null where the handle stays its owner's to keep alive.
native_hold take_in(device_impl &where, native_type type, native_input native);

/// The stream that was chosen, while this thread is inside a native command of `owner`.
std::optional<native_handle> stream_of_native_command(const core::queue &owner) noexcept;

/// As `translating`, for calls on a user's handle: a runtime error then means a bad argument.
template <class Action> decltype(auto) adopting(const char *what, const Action &action) {
  using sheaf::backend::failure;
  try {
    return action();
  } catch (const sheaf::backend::error &problem) {
    if (problem.kind() != failure::runtime) throw translate(problem);
    throw translate_as(errc::invalid, what, problem);
  }
}

} // namespace sycl::detail
