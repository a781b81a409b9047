// NVIDIA's driver library, opened at run time.
#pragma once

#include "runtime/backends/cuda/driver_api.hpp"
#include "runtime/backends/interface/shared_library.hpp"

#include <string>

namespace sheaf::cuda {

using backend::entry_point;

/// Plain data, and the library is never closed, so it works while static objects are destroyed.
struct driver {
#define SHEAF_MEMBER(name, symbol, parameters) entry_point<status parameters> name{#symbol};
  SHEAF_CUDA_ENTRY_POINTS(SHEAF_MEMBER)
  SHEAF_CUDA_OPTIONAL_ENTRY_POINTS(SHEAF_MEMBER)
  SHEAF_CUDA_GRAPH_ENTRY_POINTS(SHEAF_MEMBER)
#undef SHEAF_MEMBER

  /// Such as 12040 for CUDA 12.4.
  int version = 0;

  /// Loads and initialises a driver, or throws a backend::error that says why it cannot be used.
  static driver open(const std::string &library);

  /// "an illegal memory access was encountered (cuLaunchKernel: CUDA_ERROR_ILLEGAL_ADDRESS)"
  std::string describe(status result, const char *symbol) const;
  /// Throws the backend::error for a failed call.
  [[noreturn]] void fail(status result, const char *symbol) const;

  /// For the calls that need no context.
  template <class Signature, class... Arguments>
  void call(const entry_point<Signature> &entry, Arguments... arguments) const {
    if (const status result = entry(arguments...); result != status::success)
      fail(result, entry.symbol);
  }
};

std::string version_text(int version);

} // namespace sheaf::cuda
