#include "runtime/backends/cuda/driver.hpp"

#include "runtime/backends/interface/error.hpp"

namespace sheaf::cuda {
namespace {

using backend::error;
using backend::failure;

failure classify(status result) {
  switch (result) {
  case status::out_of_memory: return failure::out_of_memory;
  case status::launch_out_of_resources: return failure::invalid_launch;
  case status::not_supported: return failure::not_supported;
  default: return failure::runtime;
  }
}

} // namespace

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

driver driver::open(const std::string &library) {
  const backend::shared_library opened(library, "NVIDIA driver");

  // The version comes first: an old driver may lack entry points, and its age is the better reason.
  driver api;
  opened.require(api.driver_version);
  if (api.driver_version(&api.version) == status::success && api.version < oldest_driver_version)
    throw error(failure::not_supported, "the NVIDIA driver is too old: it supports CUDA " +
                                            version_text(api.version) + ", and Sheaf needs " +
                                            version_text(oldest_driver_version) +
                                            " (driver 450) or later");

#define SHEAF_RESOLVE(name, symbol, parameters) opened.require(api.name);
  SHEAF_CUDA_ENTRY_POINTS(SHEAF_RESOLVE)
#undef SHEAF_RESOLVE
#define SHEAF_FIND(name, symbol, parameters) opened.find(api.name);
  SHEAF_CUDA_OPTIONAL_ENTRY_POINTS(SHEAF_FIND)
  SHEAF_CUDA_GRAPH_ENTRY_POINTS(SHEAF_FIND)
#undef SHEAF_FIND

  const status result = api.init(0U);
  if (result == status::not_initialized)
    throw error(failure::runtime,
                "the NVIDIA driver did not start, as happens in a process that was forked from one "
                "that had started it: " +
                    api.describe(result, api.init.symbol));
  if (result != status::success)
    throw error(failure::not_supported,
                "the NVIDIA driver did not start: " + api.describe(result, api.init.symbol));
  return api;
}

std::string driver::describe(status result, const char *symbol) const {
  // After shutting down, the driver no longer names its errors.
  if (result == status::deinitialized)
    return std::string("the NVIDIA driver has shut down, since the program is exiting (") + symbol +
           ")";
  const char *name = nullptr, *text = nullptr;
  error_name(result, &name);
  error_text(result, &text);
  return std::string(text ? text : "unknown error") + " (" + symbol + ": " +
         (name ? name : "error " + std::to_string(static_cast<int>(result))) + ")";
}

void driver::fail(status result, const char *symbol) const {
  throw error(classify(result), describe(result, symbol));
}

} // namespace sheaf::cuda
