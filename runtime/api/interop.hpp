#pragma once

#include "runtime/api/objects.hpp"

namespace sycl::detail {

/// Throws errc::backend_mismatch unless they are the same.
void require_backend(backend expected, backend actual);

} // namespace sycl::detail
