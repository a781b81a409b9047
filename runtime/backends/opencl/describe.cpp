// What an OpenCL device can do, in the back-end interface's terms.
#include "runtime/backends/opencl/device.hpp"

#include <charconv>

namespace sheaf::opencl {
namespace {

/// The size of long16, which is the longest pattern that OpenCL fills with.
constexpr std::size_t most_pattern_bytes = 128;

class questions {
public:
  explicit questions(cl_device_id device)
      : extensions(words_of(ask_text(api.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS))),
        m_device(device) {}

  bool has(std::string_view extension) const {
    return std::ranges::count(extensions, extension) != 0;
  }
  std::string text(cl_device_info which) const {
    return ask_text(api.clGetDeviceInfo, m_device, which);
  }
  std::vector<std::size_t> sizes(cl_device_info which) const {
    return ask_list<std::size_t>(api.clGetDeviceInfo, m_device, which);
  }
  /// Zero if the driver does not know the question.
  template <class Value = cl_ulong> Value value(cl_device_info which) const {
    Value answer{};
    return api.clGetDeviceInfo(m_device, which, sizeof answer, &answer, nullptr) == CL_SUCCESS
               ? answer
               : Value{};
  }
  cl_uint count(cl_device_info which) const { return value<cl_uint>(which); }

  const std::vector<std::string> extensions;

private:
  cl_device_id m_device;
};

/// From "OpenCL 3.0 ...".
int major_version(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  int major = 0;
  std::from_chars(text.begin(), text.end(), major);
  return major;
}

backend::float_support floats_from(cl_device_fp_config bits) {
  constexpr cl_device_fp_config directed = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  return {.denormals = (bits & CL_FP_DENORM) != 0,
          .directed_rounding = (bits & directed) == directed,
          .fma = (bits & CL_FP_FMA) != 0,
          .exact_divide_and_sqrt = (bits & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0};
}

backend::atomic_support atomics_from(cl_device_atomic_capabilities bits) {
  using enum abi::memory_order;
  using enum abi::memory_scope;
  if (bits == 0) return {}; // OpenCL 2 has every order and scope.
  return {bits & CL_DEVICE_ATOMIC_ORDER_SEQ_CST   ? seq_cst
          : bits & CL_DEVICE_ATOMIC_ORDER_ACQ_REL ? acq_rel
                                                  : relaxed,
          bits & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES ? system
          : bits & CL_DEVICE_ATOMIC_SCOPE_DEVICE    ? device
                                                    : work_group};
}

void require_kernels(const questions &device, const description &found) {
  const int version = major_version(found.facts.version);
  if (!device.count(CL_DEVICE_AVAILABLE)) found.refuse("is not available");
  if (version < 2) found.refuse("has OpenCL 1, and Sheaf needs 2.0 or later");
  if (device.count(CL_DEVICE_ADDRESS_BITS) != 64) found.refuse("does not have 64-bit addresses");
  const bool can_be_asked = device.has("cl_khr_il_program") || version > 2 ||
                            found.facts.version.find("2.0") == std::string::npos;
  if (!can_be_asked || device.text(CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos)
    found.refuse("does not take SPIR-V");
  if (version > 2 && !device.count(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))
    found.refuse("has no generic address space");
}

void describe_hardware(const questions &device, backend::device_properties &facts) {
  if (device.has("cl_khr_pci_bus_info")) {
    const auto at = device.value<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
    facts.pci = backend::pci_address{at.pci_domain, at.pci_bus, at.pci_device, at.pci_function};
  }
  // A CPU answers these too, with numbers of another kind.
  if (facts.type == backend::device_type::gpu && device.has("cl_intel_device_attribute_query")) {
    facts.device_id = device.count(CL_DEVICE_ID_INTEL);
    facts.intel_ip_version = device.count(CL_DEVICE_IP_VERSION_INTEL);
    // OpenCL does not tell a unit's width. It has been 16 since Xe-HPC, apart from Xe-LPG.
    const std::uint32_t major = facts.intel_ip_version >> 22,
                        minor = facts.intel_ip_version >> 14 & 0xff;
    facts.intel_layout = {device.count(CL_DEVICE_NUM_SLICES_INTEL),
                          device.count(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL),
                          device.count(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL),
                          device.count(CL_DEVICE_NUM_THREADS_PER_EU_INTEL),
                          major > 12 || (major == 12 && minor / 10 == 6) ? 16U : 8U};
  }
}

void describe_memory(const questions &device, memory_model model, description &result) {
  backend::device_properties &facts = result.facts;
  facts.global_memory_bytes = device.value(CL_DEVICE_GLOBAL_MEM_SIZE);
  facts.max_allocation_bytes = device.value(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  facts.cache_bytes = device.value(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  if (const cl_uint line = device.count(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE))
    facts.cache_line_bytes = line;
  facts.local_memory_bytes = device.value(CL_DEVICE_LOCAL_MEM_SIZE);
  facts.dedicated_local_memory = device.count(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  facts.error_correction = device.count(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
  result.svm = device.value(CL_DEVICE_SVM_CAPABILITIES);

  if (model == memory_model::svm) {
    if ((result.svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0)
      result.refuse("has neither cl_intel_unified_shared_memory nor SVM");
    facts.host_allocations = facts.shared_allocations =
        (result.svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    facts.atomic_host_allocations = facts.atomic_shared_allocations =
        facts.host_allocations && (result.svm & CL_DEVICE_SVM_ATOMICS) != 0;
    return;
  }
  constexpr cl_ulong atomics = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  const cl_ulong host = device.value(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
  const cl_ulong shared = device.value(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  facts.host_allocations = host != 0;
  facts.shared_allocations = shared != 0;
  facts.atomic_host_allocations = (host & atomics) != 0;
  facts.atomic_shared_allocations = (shared & atomics) != 0;
  result.traits.moves_shared_memory =
      result.traits.is_intel_gpu && !device.count(CL_DEVICE_HOST_UNIFIED_MEMORY) &&
      (shared & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL) == 0;
  // A GPU may reach all memory too, but is faster on its own memory.
  facts.shares_host_memory = facts.type == backend::device_type::cpu &&
                             device.value(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) != 0;
}

void describe_arithmetic(const questions &device, description &result) {
  backend::device_properties &facts = result.facts;
  if (device.has("cl_khr_fp16")) facts.features |= abi::feature_fp16;
  if (device.has("cl_khr_fp64")) facts.features |= abi::feature_fp64;
  if (device.has("cl_khr_int64_base_atomics") && device.has("cl_khr_int64_extended_atomics"))
    facts.features |= abi::feature_atomic64;
  facts.halves = floats_from(device.value(CL_DEVICE_HALF_FP_CONFIG));
  facts.floats = floats_from(device.value(CL_DEVICE_SINGLE_FP_CONFIG));
  facts.doubles = floats_from(device.value(CL_DEVICE_DOUBLE_FP_CONFIG));
  facts.atomics = atomics_from(device.value(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES));
  facts.fences = atomics_from(device.value(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES));

  // From cl_ext_float_atomics, which is newer than Debian's headers.
  constexpr cl_device_info float_atomics = 0x4231, double_atomics = 0x4232;
  constexpr cl_ulong add_min_max_global_and_local = 0x60006;
  const auto has_all_atomics = [&](cl_device_info type) {
    return (~device.value(type) & add_min_max_global_and_local) == 0;
  };
  if (!device.has("cl_ext_float_atomics") || !has_all_atomics(float_atomics) ||
      (device.has("cl_khr_fp64") && !has_all_atomics(double_atomics)))
    result.traits.model |= abi::spirv_emulated_float_atomics;

  result.build_options = major_version(facts.version) > 2 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
  // An Intel GPU runs the same binaries under Level Zero, which has no such option.
  if (result.traits.is_intel_gpu) facts.floats.exact_divide_and_sqrt = false;
  if (facts.floats.exact_divide_and_sqrt)
    result.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
}

} // namespace

bool has_usm_extension(cl_device_id device) {
  return questions(device).has("cl_intel_unified_shared_memory");
}

description describe(cl_platform_id platform, cl_device_id id, memory_model model) {
  const questions device(id);
  description result;
  backend::device_properties &facts = result.facts;
  const cl_device_type type = device.value(CL_DEVICE_TYPE);
  facts.type = type & CL_DEVICE_TYPE_GPU   ? backend::device_type::gpu
               : type & CL_DEVICE_TYPE_CPU ? backend::device_type::cpu
                                           : backend::device_type::accelerator;
  facts.name = device.text(CL_DEVICE_NAME);
  facts.vendor = device.text(CL_DEVICE_VENDOR);
  facts.vendor_id = device.count(CL_DEVICE_VENDOR_ID);
  facts.version = device.text(CL_DEVICE_VERSION);
  facts.driver_version = device.text(CL_DRIVER_VERSION);
  facts.extensions = device.extensions;
  if (device.has("cl_khr_device_uuid"))
    facts.uuid = device.value<std::array<unsigned char, CL_UUID_SIZE_KHR>>(CL_DEVICE_UUID_KHR);
  result.traits.has_relaxed_limits = result.traits.is_intel_gpu =
      facts.type == backend::device_type::gpu && facts.vendor_id == spirv_common::intel_pci_id;
  require_kernels(device, result);
  describe_hardware(device, facts);
  describe_memory(device, model, result);
  describe_arithmetic(device, result);

  const bool is_cpu = facts.type == backend::device_type::cpu;
  facts.compute_units = std::max(device.count(CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  facts.clock_mhz = device.count(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  facts.max_group_size = device.value(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<std::size_t> extent = device.sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  extent.resize(3, 1);
  std::ranges::copy(extent, facts.max_group_extent.begin());
  if (is_cpu)
    facts.vector_bytes = device.count(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * sizeof(float);
  facts.unit.items = facts.intel_layout.slices != 0
                         ? facts.intel_layout.threads_per_unit * facts.intel_layout.simd_width
                         : std::min<std::size_t>(facts.max_group_size, 256);
  facts.unit.local_bytes = facts.local_memory_bytes;
  facts.printf_buffer_bytes = device.value(CL_DEVICE_PRINTF_BUFFER_SIZE);
  facts.timer_resolution_ns =
      std::max<cl_ulong>(device.value(CL_DEVICE_PROFILING_TIMER_RESOLUTION), 1);

  // PoCL lists the extensions, but its sub-groups cannot take different paths.
  const std::string platform_version =
      ask_text(api.clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  const bool is_pocl = platform_version.find("PoCL") != std::string::npos;
  const bool has_sub_groups =
      !is_pocl && device.has("cl_intel_subgroups") && device.has("cl_intel_required_subgroup_size");
  result.settle_limits(has_sub_groups ? device.sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL)
                                      : std::vector<std::size_t>());

  result.traits.api = "opencl";
  result.traits.most_pattern_bytes = most_pattern_bytes;
  result.traits.picks_groups = is_cpu && !is_pocl;
  result.traits.binary_spoils_program = is_pocl;
  // A CPU's binary depends on its instruction set, which its name need not tell.
  result.traits.compiler_identity = platform_version + '\n' + facts.name + '\n' + facts.version +
                                    '\n' + facts.driver_version + '\n' + result.build_options +
                                    '\n' + std::to_string(facts.vector_bytes);
  return result;
}

} // namespace sheaf::opencl
