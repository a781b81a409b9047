// The Level Zero loader, opened at run time. Nothing here is newer than API 1.4.
#pragma once

#include "runtime/backends/interface/shared_library.hpp"
#include "runtime/backends/interface/stream.hpp"
#include "runtime/backends/spirv_common/shutdown.hpp"

#include <level_zero/ze_api.h>

#include <vector>

// clang-format off
#define SHEAF_LEVEL_ZERO_CALLS(X)                                                                  \
  X(zeInit) X(zeDriverGet) X(zeDriverGetApiVersion) X(zeDriverGetProperties)                       \
  X(zeDriverGetExtensionProperties) X(zeDeviceGet) X(zeDeviceGetSubDevices)                        \
  X(zeDeviceGetProperties) X(zeDeviceGetComputeProperties) X(zeDeviceGetModuleProperties)          \
  X(zeDeviceGetCommandQueueGroupProperties) X(zeDeviceGetMemoryProperties)                         \
  X(zeDeviceGetMemoryAccessProperties) X(zeDeviceGetCacheProperties) X(zeDeviceGetStatus)          \
  X(zeDeviceGetGlobalTimestamps) X(zeDevicePciGetPropertiesExt) X(zeContextCreate)                 \
  X(zeCommandQueueExecuteCommandLists) X(zeCommandQueueDestroy) X(zeCommandListCreate)             \
  X(zeCommandListCreateImmediate) X(zeCommandListClose) X(zeCommandListDestroy)                    \
  X(zeCommandListReset) X(zeCommandListAppendBarrier) X(zeCommandListAppendMemoryCopy)             \
  X(zeCommandListAppendMemoryCopyRegion) X(zeCommandListAppendMemoryFill)                          \
  X(zeCommandListAppendMemoryPrefetch) X(zeCommandListAppendMemAdvise)                             \
  X(zeCommandListAppendLaunchKernel) X(zeCommandListAppendWriteGlobalTimestamp)                    \
  X(zeEventPoolCreate) X(zeEventCreate) X(zeEventDestroy) X(zeEventHostSynchronize)                \
  X(zeEventQueryStatus) X(zeEventHostReset)                                                        \
  X(zeMemAllocDevice) X(zeMemAllocHost) X(zeMemAllocShared) X(zeMemFree)                           \
  X(zeMemGetAllocProperties) X(zeMemGetAddressRange)                                               \
  X(zeModuleCreate) X(zeModuleDestroy) X(zeModuleGetNativeBinary)                                  \
  X(zeModuleBuildLogGetString) X(zeModuleBuildLogDestroy)                                          \
  X(zeKernelCreate) X(zeKernelDestroy) X(zeKernelGetProperties) X(zeKernelGetName)                 \
  X(zeKernelSetIndirectAccess) X(zeKernelSetArgumentValue) X(zeKernelSetGroupSize)                 \
  X(zeKernelSuggestGroupSize)
// clang-format on

namespace sheaf::level_zero {

using backend::to_native;

/// Plain data, so it works while static objects are destroyed.
struct loader {
  SHEAF_LEVEL_ZERO_CALLS(SHEAF_ENTRY_POINT)
  spirv_common::shutdown_watch shutdown;

  /// Call once, before any other use. Throws a backend::error that says why the loader is unusable.
  void open(const std::string &library);
};

extern loader api;

/// "zeModuleCreate gave ZE_RESULT_ERROR_MODULE_BUILD_FAILURE"
std::string describe(ze_result_t result, const char *symbol);
[[noreturn]] void fail(ze_result_t result, const char *symbol);

/// For the calls that cannot lose a device. The others go through `device::call`.
template <class Signature, class... Arguments>
void call(const backend::entry_point<Signature> &entry, Arguments... arguments) {
  if (const ze_result_t result = entry(arguments...); result != ZE_RESULT_SUCCESS)
    fail(result, entry.symbol);
}

/// A description or a set of properties, with its type tag and nothing else.
template <class Structure> Structure blank(ze_structure_type_t type) {
  Structure result{};
  result.stype = type;
  return result;
}

template <class Structure, class Signature, class Subject>
Structure ask(const backend::entry_point<Signature> &entry, Subject subject,
              ze_structure_type_t type) {
  auto answer = blank<Structure>(type);
  call(entry, subject, &answer);
  return answer;
}

/// For the calls that take a count and then an array. Each element starts as `empty`.
template <class Element, class Signature, class... Subject>
std::vector<Element> ask_list(const Element &empty, const backend::entry_point<Signature> &entry,
                              Subject... subject) {
  std::uint32_t count = 0;
  call(entry, subject..., &count, nullptr);
  std::vector<Element> list(count, empty);
  if (count != 0) call(entry, subject..., &count, list.data());
  list.resize(count);
  return list;
}

/// Destroys the object when the last copy goes, unless the driver has shut down.
template <class Object>
std::shared_ptr<Object> own(Object *handle,
                            const backend::entry_point<ze_result_t(Object *)> &end) {
  return {handle, [&end](Object *held) {
            if (held && !api.shutdown.is_over()) end(held);
          }};
}

} // namespace sheaf::level_zero
