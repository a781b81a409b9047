#pragma once

#include "runtime/backends/interface/virtual_memory.hpp"

namespace sheaf::backend::cpu {

virtual_memory &process_address_space();

} // namespace sheaf::backend::cpu
