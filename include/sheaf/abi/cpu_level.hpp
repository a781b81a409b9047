// Each architecture has four levels of CPU code, and a processor runs every level up to its own.
#pragma once

#ifdef __aarch64__
#include <sheaf/abi/aarch64_level.hpp>
#else
#include <sheaf/abi/x86_level.hpp>
#endif

namespace sheaf::abi {

/// The highest level that this machine runs.
inline unsigned host_cpu_level() {
#ifdef __aarch64__
  return host_aarch64_level();
#else
  return host_x86_level();
#endif
}

} // namespace sheaf::abi
