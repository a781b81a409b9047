// The driver, its devices and their contexts.
#include "tests/level_zero/driver/engine.hpp"
#include "tests/level_zero/driver/limits.hpp"
#include "tests/level_zero/driver/memory.hpp"
#include "tests/level_zero/driver/opencl.hpp"

#include <cstdio>

namespace test_ze {
namespace {

struct driver : object {
  static constexpr const char *name = "driver";
  driver() : object(name) {}

  std::vector<ze_device_handle_t> devices;
};

ze_driver_handle_t the_driver = nullptr;

template <std::size_t Size> void set_text(char (&place)[Size], const std::string &text) {
  std::snprintf(place, Size, "%s", text.c_str());
}

/// With one, the driver also tells the device's id and its place on the bus.
std::uint32_t ip_version() { return number_from_environment("TEST_ZE_IP_VERSION", 0); }

ze_result_t zeInit(ze_init_flags_t flags) {
  TEST_ZE_ENTER;
  if (flags != 0 && !(flags & ZE_INIT_FLAG_GPU_ONLY)) return ZE_RESULT_ERROR_UNINITIALIZED;
  if (the_driver) return ZE_RESULT_SUCCESS;
  load_opencl();
  auto &devices = create<driver>(&the_driver, nullptr)->devices;
  devices.resize(number_from_environment("TEST_ZE_DEVICES", 1));
  for (unsigned index = 0; index < devices.size(); ++index)
    create<device>(&devices[index], nullptr)->index = index;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(std::uint32_t *count, ze_driver_handle_t *drivers) {
  TEST_ZE_ENTER_AND(works);
  if (!the_driver) return ZE_RESULT_ERROR_UNINITIALIZED;
  if (enumerate(count, static_cast<void *>(drivers), 1) != 0) *drivers = the_driver;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t handle, ze_api_version_t *version) {
  TEST_ZE_ENTER_AND(works);
  find<driver>(handle);
  *version = ZE_API_VERSION_1_4;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t handle, ze_driver_properties_t *facts) {
  TEST_ZE_ENTER_AND(works);
  find<driver>(handle);
  // Loaders make this call themselves, and not all of them set the stype.
  facts->uuid = {{0x7e, 0x57}};
  facts->driverVersion = number_from_environment("TEST_ZE_VERSION", 0x01040001);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t handle, std::uint32_t *count,
                                           ze_driver_extension_properties_t *extensions) {
  TEST_ZE_ENTER_AND(works);
  find<driver>(handle);
  std::vector<const char *> names{ZE_FLOAT_ATOMICS_EXT_NAME, ZE_SUBGROUPS_EXT_NAME,
                                  ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME};
  if (ip_version() != 0)
    names.insert(names.end(), {"ZE_extension_device_ip_version", ZE_PCI_PROPERTIES_EXT_NAME});
  for (std::uint32_t at = 0, end = enumerate(count, extensions, std::size(names)); at < end; ++at) {
    set_text(extensions[at].name, names[at]);
    extensions[at].version = ZE_MAKE_VERSION(1, 0);
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t, const char *, void **) {
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeDeviceGet(ze_driver_handle_t handle, std::uint32_t *count,
                        ze_device_handle_t *devices) {
  TEST_ZE_ENTER;
  const auto &all = find<driver>(handle)->devices;
  std::copy_n(all.begin(), enumerate(count, static_cast<void *>(devices), all.size()), devices);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t handle, std::uint32_t *count,
                                  ze_device_handle_t *) {
  TEST_ZE_ENTER;
  find<device>(handle);
  *count = 0;
  return ZE_RESULT_SUCCESS;
}

/// Checks a query's handle and structure, and zeroes the answer.
template <class Structure>
void begin_answer(ze_device_handle_t handle, Structure *facts, ze_structure_type_t type) {
  find<device>(handle);
  require_type(facts, type);
  clear(facts);
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t handle, ze_device_properties_t *facts) {
  TEST_ZE_ENTER;
  const bool wants_rate = facts->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  begin_answer(handle, facts, wants_rate ? facts->stype : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  const unsigned index = find<device>(handle)->index;
  facts->type = ZE_DEVICE_TYPE_GPU;
  facts->vendorId = 0x8086;
  facts->coreClockRate = 1000;
  facts->maxMemAllocSize = std::min(limits::allocation_bytes, device_memory_bytes());
  facts->maxHardwareContexts = 65536;
  facts->numThreadsPerEU = 8;
  facts->physicalEUSimdWidth = 8;
  facts->numEUsPerSubslice = 2;
  facts->numSubslicesPerSlice = 2;
  facts->numSlices = 1;
  facts->timerResolution =
      wants_rate ? 1'000'000'000 / limits::tick_nanoseconds : limits::tick_nanoseconds;
  facts->timestampValidBits = limits::timestamp_bits;
  facts->kernelTimestampValidBits = limits::kernel_timestamp_bits;
  facts->uuid = {{0x7e, 0x57, static_cast<std::uint8_t>(index + 1)}};
  set_text(facts->name, "Level Zero test device " + std::to_string(index));
  if (ip_version() == 0) return ZE_RESULT_SUCCESS;

  facts->deviceId = 0x0bd5;
  // ze_device_ip_version_ext_t, which is newer than Debian's headers.
  struct ip_answer : ze_base_properties_t {
    std::uint32_t version;
  };
  if (void *answer = find_extension(facts->pNext, static_cast<ze_structure_type_t>(0x1000f)))
    static_cast<ip_answer *>(answer)->version = ip_version();
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t handle, ze_pci_ext_properties_t *facts) {
  TEST_ZE_ENTER;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  facts->address = {.domain = 1, .bus = 0x3a, .device = 2, .function = 3};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t handle,
                                         ze_device_compute_properties_t *facts) {
  TEST_ZE_ENTER;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  facts->maxTotalGroupSize = facts->maxGroupSizeX = facts->maxGroupSizeY = facts->maxGroupSizeZ =
      limits::group_size;
  facts->maxGroupCountX = limits::group_count[0];
  facts->maxGroupCountY = limits::group_count[1];
  facts->maxGroupCountZ = limits::group_count[2];
  facts->maxSharedLocalMemory = limits::local_bytes;
  for (const std::uint32_t size : {8, 16, 32})
    facts->subGroupSizes[facts->numSubGroupSizes++] = size;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t handle,
                                        ze_device_module_properties_t *facts) {
  TEST_ZE_ENTER;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  facts->spirvVersionSupported = limits::spirv_version;
  facts->flags =
      ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  facts->fp16flags = facts->fp32flags =
      ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST;
  facts->fp64flags = facts->fp32flags | ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO |
                     ZE_DEVICE_FP_FLAG_ROUND_TO_INF | ZE_DEVICE_FP_FLAG_FMA;
  facts->maxArgumentsSize = limits::argument_bytes;
  facts->printfBufferSize = 1 << 20;
  facts->nativeKernelSupported = {{0x7e, 0x57}};
  if (auto *atomics = static_cast<ze_float_atomic_ext_properties_t *>(
          find_extension(facts->pNext, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES))) {
    atomics->fp16Flags = 0;
    atomics->fp32Flags = atomics->fp64Flags =
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_LOAD_STORE | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_LOAD_STORE | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD |
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX;
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t handle, std::uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
  TEST_ZE_ENTER;
  for (std::uint32_t at = 0, end = enumerate(count, groups, std::size(limits::queue_groups));
       at < end; ++at) {
    begin_answer(handle, &groups[at], ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    const limits::queue_group &group = limits::queue_groups[at];
    groups[at].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                       (group.computes ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
    groups[at].maxMemoryFillPatternSize = group.pattern_bytes;
    groups[at].numQueues = group.queues;
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t handle, std::uint32_t *count,
                                        ze_device_memory_properties_t *facts) {
  TEST_ZE_ENTER;
  if (enumerate(count, facts, 1) == 0) return ZE_RESULT_SUCCESS;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
  facts->maxClockRate = 1000;
  facts->maxBusWidth = 64;
  facts->totalSize = device_memory_bytes();
  set_text(facts->name, "DDR");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t handle,
                                              ze_device_memory_access_properties_t *facts) {
  TEST_ZE_ENTER;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  facts->hostAllocCapabilities = facts->deviceAllocCapabilities =
      facts->sharedSingleDeviceAllocCapabilities =
          ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC |
          ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  if (shared_memory_moves())
    facts->sharedSingleDeviceAllocCapabilities =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCacheProperties(ze_device_handle_t handle, std::uint32_t *count,
                                       ze_device_cache_properties_t *facts) {
  TEST_ZE_ENTER;
  if (enumerate(count, facts, 1) == 0) return ZE_RESULT_SUCCESS;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES);
  facts->cacheSize = 1 << 20;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetImageProperties(ze_device_handle_t handle,
                                       ze_device_image_properties_t *facts) {
  TEST_ZE_ENTER;
  begin_answer(handle, facts, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceCanAccessPeer(ze_device_handle_t own, ze_device_handle_t peer, ze_bool_t *can) {
  TEST_ZE_ENTER;
  *can = find<device>(own) == find<device>(peer);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetStatus(ze_device_handle_t handle) {
  TEST_ZE_ENTER;
  find<device>(handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device_handle_t handle, std::uint64_t *on_host,
                                        std::uint64_t *on_device) {
  TEST_ZE_ENTER;
  find<device>(handle);
  *on_host = host_nanoseconds();
  *on_device = low_bits(engine::get().ticks(), limits::timestamp_bits);
  return ZE_RESULT_SUCCESS;
}

ze_result_t make_context(ze_driver_handle_t owner, const ze_context_desc_t *how,
                         ze_context_handle_t *handle) {
  find<driver>(owner);
  require_type(how, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  create<context>(handle, nullptr);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t owner, const ze_context_desc_t *how,
                            ze_context_handle_t *handle) {
  TEST_ZE_ENTER;
  return make_context(owner, how, handle);
}

ze_result_t zeContextCreateEx(ze_driver_handle_t owner, const ze_context_desc_t *how,
                              std::uint32_t count, ze_device_handle_t *devices,
                              ze_context_handle_t *handle) {
  TEST_ZE_ENTER;
  for (std::uint32_t at = 0; at < count; ++at) find<device>(devices[at]);
  return make_context(owner, how, handle);
}

ze_result_t zeContextDestroy(ze_context_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<context>(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextGetStatus(ze_context_handle_t handle) {
  TEST_ZE_ENTER;
  find<context>(handle);
  return ZE_RESULT_SUCCESS;
}

} // namespace

TEST_ZE_TABLE(Global, ze_global_dditable_t) {
  table->pfnInit = zeInit;
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Driver, ze_driver_dditable_t) {
  TEST_ZE_OFFER(Driver, Get);
  TEST_ZE_OFFER(Driver, GetApiVersion);
  TEST_ZE_OFFER(Driver, GetProperties);
  TEST_ZE_OFFER(Driver, GetExtensionProperties);
  TEST_ZE_OFFER(Driver, GetExtensionFunctionAddress);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Device, ze_device_dditable_t) {
  TEST_ZE_OFFER(Device, Get);
  TEST_ZE_OFFER(Device, GetSubDevices);
  TEST_ZE_OFFER(Device, GetProperties);
  TEST_ZE_OFFER(Device, GetComputeProperties);
  TEST_ZE_OFFER(Device, GetModuleProperties);
  TEST_ZE_OFFER(Device, GetCommandQueueGroupProperties);
  TEST_ZE_OFFER(Device, GetMemoryProperties);
  TEST_ZE_OFFER(Device, GetMemoryAccessProperties);
  TEST_ZE_OFFER(Device, GetCacheProperties);
  TEST_ZE_OFFER(Device, GetImageProperties);
  TEST_ZE_OFFER(Device, CanAccessPeer);
  TEST_ZE_OFFER(Device, PciGetPropertiesExt);
  TEST_ZE_OFFER(Device, GetStatus);
  TEST_ZE_OFFER(Device, GetGlobalTimestamps);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Context, ze_context_dditable_t) {
  TEST_ZE_OFFER(Context, Create);
  TEST_ZE_OFFER(Context, CreateEx);
  TEST_ZE_OFFER(Context, Destroy);
  TEST_ZE_OFFER(Context, GetStatus);
  offer_residency(table);
  return ZE_RESULT_SUCCESS;
}

} // namespace test_ze
