#include "runtime/backends/level_zero/loader.hpp"

#include "support/text.hpp"

namespace sheaf::level_zero {
namespace {

using backend::failure;

std::string name_of(ze_result_t result) {
  switch (result) {
#define SHEAF_NAME(code)                                                                           \
  case ZE_RESULT_ERROR_##code: return "ZE_RESULT_ERROR_" #code;
    SHEAF_NAME(DEVICE_LOST)
    SHEAF_NAME(DEVICE_REQUIRES_RESET)
    SHEAF_NAME(OUT_OF_HOST_MEMORY)
    SHEAF_NAME(OUT_OF_DEVICE_MEMORY)
    SHEAF_NAME(MODULE_BUILD_FAILURE)
    SHEAF_NAME(MODULE_LINK_FAILURE)
    SHEAF_NAME(INSUFFICIENT_PERMISSIONS)
    SHEAF_NAME(NOT_AVAILABLE)
    SHEAF_NAME(UNINITIALIZED)
    SHEAF_NAME(UNSUPPORTED_VERSION)
    SHEAF_NAME(UNSUPPORTED_FEATURE)
    SHEAF_NAME(INVALID_ARGUMENT)
    SHEAF_NAME(INVALID_NULL_HANDLE)
    SHEAF_NAME(HANDLE_OBJECT_IN_USE)
    SHEAF_NAME(INVALID_NULL_POINTER)
    SHEAF_NAME(INVALID_SIZE)
    SHEAF_NAME(UNSUPPORTED_SIZE)
    SHEAF_NAME(INVALID_SYNCHRONIZATION_OBJECT)
    SHEAF_NAME(INVALID_ENUMERATION)
    SHEAF_NAME(INVALID_NATIVE_BINARY)
    SHEAF_NAME(INVALID_KERNEL_NAME)
    SHEAF_NAME(INVALID_GROUP_SIZE_DIMENSION)
    SHEAF_NAME(INVALID_KERNEL_ARGUMENT_INDEX)
    SHEAF_NAME(INVALID_KERNEL_ARGUMENT_SIZE)
    SHEAF_NAME(INVALID_MODULE_UNLINKED)
    SHEAF_NAME(OVERLAPPING_REGIONS)
    SHEAF_NAME(UNKNOWN)
#undef SHEAF_NAME
  default: return "error " + hex_text(unsigned{result});
  }
}

failure classify(ze_result_t result) {
  switch (result) {
  case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
  case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
  case ZE_RESULT_ERROR_UNSUPPORTED_SIZE: return failure::out_of_memory;
  case ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION: return failure::invalid_launch;
  case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE: return failure::not_supported;
  default: return failure::runtime;
  }
}

} // namespace

constinit loader api;

void loader::open(const std::string &library) {
  const backend::shared_library opened(library, "Level Zero loader");
#define SHEAF_RESOLVE(name) opened.require(name);
  SHEAF_LEVEL_ZERO_CALLS(SHEAF_RESOLVE)
#undef SHEAF_RESOLVE
  if (const ze_result_t result = zeInit(ZE_INIT_FLAG_GPU_ONLY); result != ZE_RESULT_SUCCESS)
    throw backend::error(failure::not_supported,
                         "the Level Zero loader found no driver that starts: " +
                             describe(result, zeInit.symbol));
}

std::string describe(ze_result_t result, const char *symbol) {
  return symbol + (" gave " + name_of(result));
}

void fail(ze_result_t result, const char *symbol) {
  throw backend::error(classify(result), describe(result, symbol), result);
}

} // namespace sheaf::level_zero
