#pragma once

#include "runtime/backend/device.hpp"
#include "runtime/backend/settings.hpp"

namespace sheaf::cuda {

/// `backend::discover_cuda`, with settings other than this process's.
backend::platform discover(const settings &chosen);

} // namespace sheaf::cuda
