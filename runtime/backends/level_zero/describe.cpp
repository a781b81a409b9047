// What a Level Zero device can do, in the back-end interface's terms.
#include "runtime/backends/level_zero/device.hpp"

#include <cmath>
#include <cstring>

namespace sheaf::level_zero {
namespace {

using spirv_common::intel_pci_id;

constexpr std::size_t most_pattern_bytes = 128;
/// The structures of extensions that are newer than Debian's headers.
constexpr std::uint32_t ip_version_type = 0x1000f, usable_memory_type = 0x20041;

ze_api_version_t api_version(ze_driver_handle_t driver) {
  ze_api_version_t version{};
  call(api.zeDriverGetApiVersion, driver, &version);
  return version;
}

/// Intel's drivers pack three numbers into the version.
std::string driver_version_of(ze_driver_handle_t driver) {
  const std::uint32_t packed = ask<ze_driver_properties_t>(api.zeDriverGetProperties, driver,
                                                           ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES)
                                   .driverVersion;
  return std::to_string(packed >> 24) + "." + std::to_string(packed >> 16 & 0xff) + "." +
         std::to_string(packed & 0xffff);
}

bool has_extension(ze_driver_handle_t driver, const char *name) {
  return std::ranges::any_of(
      ask_list(ze_driver_extension_properties_t{}, api.zeDriverGetExtensionProperties, driver),
      [&](const auto &each) { return std::strncmp(each.name, name, sizeof each.name) == 0; });
}

backend::float_support floats_from(ze_device_fp_flags_t bits) {
  constexpr auto directed = ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO | ZE_DEVICE_FP_FLAG_ROUND_TO_INF;
  return {.denormals = (bits & ZE_DEVICE_FP_FLAG_DENORM) != 0,
          .directed_rounding = (bits & directed) == directed,
          .fma = (bits & ZE_DEVICE_FP_FLAG_FMA) != 0};
}

void describe_identity(ze_driver_handle_t driver, ze_device_handle_t device, description &result) {
  // Since 1.2 the timer's rate can be had in cycles a second. Whole nanoseconds are too coarse.
  const bool tells_rate = api_version(driver) >= ZE_API_VERSION_1_2;
  const auto own = ask<ze_device_properties_t>(api.zeDeviceGetProperties, device,
                                               tells_rate ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                          : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  backend::device_properties &facts = result.facts;
  facts.type = own.type == ZE_DEVICE_TYPE_GPU   ? backend::device_type::gpu
               : own.type == ZE_DEVICE_TYPE_CPU ? backend::device_type::cpu
                                                : backend::device_type::accelerator;
  facts.name.assign(own.name, strnlen(own.name, sizeof own.name));
  facts.vendor_id = own.vendorId;
  facts.device_id = own.deviceId;
  facts.vendor = own.vendorId == intel_pci_id ? "Intel(R) Corporation" : "Unknown vendor";
  facts.version = facts.backend_version = api_version_of(driver);
  facts.driver_version = driver_version_of(driver);
  std::ranges::copy(own.uuid.id, facts.uuid.emplace().begin());
  facts.compute_units =
      std::max(own.numSlices * own.numSubslicesPerSlice * own.numEUsPerSubslice, 1U);
  facts.unit.items = own.numThreadsPerEU * own.physicalEUSimdWidth;
  result.traits.is_intel_gpu = own.type == ZE_DEVICE_TYPE_GPU && own.vendorId == intel_pci_id;
  if (result.traits.is_intel_gpu)
    facts.intel_layout = {own.numSlices, own.numSubslicesPerSlice, own.numEUsPerSubslice,
                          own.numThreadsPerEU, own.physicalEUSimdWidth};
  result.is_integrated = (own.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) != 0;
  result.traits.has_relaxed_limits = has_extension(driver, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
  facts.clock_mhz = own.coreClockRate;
  facts.max_allocation_bytes = own.maxMemAllocSize;
  facts.error_correction = (own.flags & ZE_DEVICE_PROPERTY_FLAG_ECC) != 0;

  const auto resolution = static_cast<double>(std::max<std::uint64_t>(own.timerResolution, 1));
  result.timer.ns_per_tick = tells_rate ? 1e9 / resolution : resolution;
  if (own.timestampValidBits != 0 && own.timestampValidBits < 64)
    result.timer.mask = (std::uint64_t{1} << own.timestampValidBits) - 1;
  facts.timer_resolution_ns = static_cast<std::size_t>(std::ceil(result.timer.ns_per_tick));
  result.traits.compiler_identity = facts.name + '\n' + std::to_string(own.vendorId) + '\n' +
                                    std::to_string(own.deviceId) + '\n' + facts.driver_version;
}

/// For an extension of the device's properties that holds one number.
template <class Number> Number ask_extension(ze_device_handle_t device, std::uint32_t type) {
  struct {
    std::uint32_t stype;
    const void *next = nullptr;
    Number value = 0;
  } answer{type};
  auto own = blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  own.pNext = &answer;
  call(api.zeDeviceGetProperties, device, &own);
  return answer.value;
}

void describe_hardware(ze_driver_handle_t driver, ze_device_handle_t device,
                       backend::device_properties &facts) {
  if (facts.vendor_id == intel_pci_id && has_extension(driver, "ZE_extension_device_ip_version"))
    facts.intel_ip_version = ask_extension<std::uint32_t>(device, ip_version_type);
  // Fewer than the slices have room for, on a chip that has parts switched off.
  if (has_extension(driver, ZE_EU_COUNT_EXT_NAME))
    facts.compute_units =
        std::max(ask_extension<std::uint32_t>(device, ZE_STRUCTURE_TYPE_EU_COUNT_EXT), 1U);
  facts.tells_free_memory = has_extension(driver, "ZE_extension_device_usablemem_size_properties");
  // A driver with the extension still fails for a device that is on no bus.
  auto pci = blank<ze_pci_ext_properties_t>(ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  if (has_extension(driver, ZE_PCI_PROPERTIES_EXT_NAME) &&
      api.zeDevicePciGetPropertiesExt(device, &pci) == ZE_RESULT_SUCCESS)
    facts.pci = backend::pci_address{pci.address.domain, pci.address.bus, pci.address.device,
                                     pci.address.function};
}

void describe_modules(ze_driver_handle_t driver, ze_device_handle_t device, description &result) {
  auto atomics =
      blank<ze_float_atomic_ext_properties_t>(ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES);
  auto modules = blank<ze_device_module_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  if (has_extension(driver, ZE_FLOAT_ATOMICS_EXT_NAME)) modules.pNext = &atomics;
  call(api.zeDeviceGetModuleProperties, device, &modules);
  if (modules.spirvVersionSupported < ZE_MAKE_VERSION(1, 2))
    result.refuse("does not take SPIR-V 1.2");

  backend::device_properties &facts = result.facts;
  const bool has_doubles = (modules.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0;
  if (has_doubles) facts.features |= abi::feature_fp64;
  if (modules.flags & ZE_DEVICE_MODULE_FLAG_FP16) facts.features |= abi::feature_fp16;
  if (modules.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS) facts.features |= abi::feature_atomic64;
  facts.halves = floats_from(modules.fp16flags);
  facts.floats = floats_from(modules.fp32flags);
  facts.doubles = floats_from(modules.fp64flags);
  facts.printf_buffer_bytes = modules.printfBufferSize;

  constexpr ze_device_fp_atomic_ext_flags_t all =
      ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX |
      ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX;
  if ((~atomics.fp32Flags & all) != 0 || (has_doubles && (~atomics.fp64Flags & all) != 0))
    result.traits.model |= abi::spirv_emulated_float_atomics;
  result.traits.compiler_identity.append(std::begin(modules.nativeKernelSupported.id),
                                         std::end(modules.nativeKernelSupported.id));
}

void describe_memory(ze_device_handle_t device, description &result) {
  backend::device_properties &facts = result.facts;
  for (const auto &memory :
       ask_list(blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
                api.zeDeviceGetMemoryProperties, device)) {
    facts.global_memory_bytes += memory.totalSize;
    facts.memory_clock_mhz = memory.maxClockRate;
    facts.memory_bus_bits = memory.maxBusWidth;
  }
  for (const auto &cache :
       ask_list(blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES),
                api.zeDeviceGetCacheProperties, device))
    facts.cache_bytes = std::max<std::uint64_t>(facts.cache_bytes, cache.cacheSize);

  const auto access =
      ask<ze_device_memory_access_properties_t>(api.zeDeviceGetMemoryAccessProperties, device,
                                                ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  const auto host = access.hostAllocCapabilities;
  const auto shared = access.sharedSingleDeviceAllocCapabilities;
  facts.host_allocations = (host & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
  facts.shared_allocations = (shared & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
  facts.atomic_host_allocations = (host & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC) != 0;
  facts.atomic_shared_allocations = (shared & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC) != 0;
  result.traits.moves_shared_memory =
      !result.is_integrated && (shared & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT) == 0;
}

void describe_engines(ze_device_handle_t device, description &result) {
  const auto groups = ask_list(
      blank<ze_command_queue_group_properties_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
      api.zeDeviceGetCommandQueueGroupProperties, device);
  const auto found = std::ranges::find_if(groups, [](const auto &group) {
    return (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0;
  });
  if (found == groups.end()) result.refuse("has no engine that runs kernels");
  result.queue_group = found - groups.begin();
  const auto copies_only = std::ranges::find_if(groups, [](const auto &group) {
    return (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY) != 0 &&
           (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) == 0;
  });
  // With one memory for host and device, the engine that runs kernels is the faster.
  if (copies_only != groups.end() && !result.is_integrated)
    result.copy_group = copies_only - groups.begin();
  result.traits.most_pattern_bytes = std::min(found->maxMemoryFillPatternSize, most_pattern_bytes);

  const auto compute = ask<ze_device_compute_properties_t>(
      api.zeDeviceGetComputeProperties, device, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  backend::device_properties &facts = result.facts;
  facts.max_group_size = compute.maxTotalGroupSize;
  facts.max_group_extent = {compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ};
  facts.unit.local_bytes = facts.local_memory_bytes = compute.maxSharedLocalMemory;
  facts.dedicated_local_memory = true;
  result.traits.most_groups = {compute.maxGroupCountX, compute.maxGroupCountY,
                               compute.maxGroupCountZ};
  const std::span sizes(compute.subGroupSizes,
                        std::min<std::size_t>(compute.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT));
  result.settle_limits(std::vector<std::size_t>(sizes.begin(), sizes.end()));
}

} // namespace

std::uint64_t free_memory_of(ze_device_handle_t device) {
  return ask_extension<std::uint64_t>(device, usable_memory_type);
}

std::string api_version_of(ze_driver_handle_t driver) {
  const ze_api_version_t version = api_version(driver);
  return std::to_string(ZE_MAJOR_VERSION(version)) + "." +
         std::to_string(ZE_MINOR_VERSION(version));
}

description describe(ze_driver_handle_t driver, ze_device_handle_t device) {
  description result;
  result.traits.api = "level_zero";
  describe_identity(driver, device, result);
  describe_hardware(driver, device, result.facts);
  describe_modules(driver, device, result);
  describe_memory(device, result);
  describe_engines(device, result);
  return result;
}

} // namespace sheaf::level_zero
