#include "tests/level_zero/driver/modules.hpp"

#include "tests/level_zero/driver/limits.hpp"

#include <numeric>

namespace test_ze {
namespace {

struct build_log : object {
  static constexpr const char *name = "build log";
  build_log() : object(name) {}

  std::string text;
};

/// A native binary is this, the sizes of the SPIR-V and of OpenCL's binary, and those two. The
/// stand-in for ocloc leaves the second empty.
constexpr std::string_view native_mark = "test driver's native binary\n";

std::string native_binary(const module &code) {
  const std::string binary = code.program->binary();
  const std::size_t sizes[] = {code.spirv.size(), binary.size()};
  return std::string(native_mark).append(reinterpret_cast<const char *>(sizes), sizeof sizes) +
         code.spirv + binary;
}

ze_result_t load_native(module &code, const std::string &input, std::string &log) {
  std::size_t sizes[2]{};
  const std::size_t header = native_mark.size() + sizeof sizes;
  log = "the native binary is not this driver's";
  if (!input.starts_with(native_mark)) return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
  input.copy(reinterpret_cast<char *>(sizes), sizeof sizes, native_mark.size());
  if (sizes[0] > input.size() || header + sizes[0] + sizes[1] != input.size())
    return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
  log.clear();
  code.spirv = input.substr(header, sizes[0]);
  code.facts = read_spirv(code.spirv);
  code.program = sizes[1] == 0 ? opencl_program::from_spirv(code.spirv, {}, log)
                               : opencl_program::from_binary(input.substr(header + sizes[0]), log);
  return code.program ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
}

ze_result_t compile(module &code, const std::string &input, const ze_module_constants_t *given,
                    std::string &log) {
  code.spirv = input;
  code.facts = read_spirv(input);
  if (code.facts.version == 0 || code.facts.version > limits::spirv_header_version) {
    log = "the input is not SPIR-V of a version that the device supports";
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  }
  std::map<std::uint32_t, std::string> constants;
  for (std::uint32_t at = 0; given && at < given->numConstants; ++at)
    if (const std::uint32_t id = given->pConstantIds[at]; code.facts.constant_bytes.contains(id))
      constants[id].assign(static_cast<const char *>(given->pConstantValues[at]),
                           code.facts.constant_bytes[id]);
  code.program = opencl_program::from_spirv(input, constants, log);
  return code.program ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
}

ze_result_t zeModuleCreate(ze_context_handle_t home, ze_device_handle_t where,
                           const ze_module_desc_t *how, ze_module_handle_t *handle,
                           ze_module_build_log_handle_t *log_handle) {
  call current(__func__, call::fails);
  ze_result_t result = current.failure;
  if (result != ZE_RESULT_SUCCESS && result != ZE_RESULT_ERROR_MODULE_BUILD_FAILURE) return result;
  require_type(how, ZE_STRUCTURE_TYPE_MODULE_DESC);
  const auto code = std::make_shared<module>();
  code->home = find<context>(home);
  code->where = find<device>(where);

  std::string log;
  if (result == ZE_RESULT_SUCCESS) {
    current.lock.unlock();
    const std::string input(reinterpret_cast<const char *>(how->pInputModule), how->inputSize);
    result = how->format == ZE_MODULE_FORMAT_NATIVE ? load_native(*code, input, log)
                                                    : compile(*code, input, how->pConstants, log);
    current.lock.lock();
  } else {
    log = "error: the build fails as TEST_ZE_FAIL asks";
  }
  if (log_handle) create<build_log>(log_handle, nullptr)->text = log;
  if (result != ZE_RESULT_SUCCESS) return result;
  add_object(code);
  *handle = static_cast<ze_module_handle_t>(code->handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDestroy(ze_module_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<module>(handle));
  return ZE_RESULT_SUCCESS;
}

/// The protocol of a size and an optional buffer.
ze_result_t give_bytes(const std::string &bytes, std::size_t *size, void *buffer) {
  require(!buffer || *size >= bytes.size(), "the buffer is too small");
  if (buffer) bytes.copy(static_cast<char *>(buffer), bytes.size());
  *size = bytes.size();
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t handle, std::size_t *size,
                                    std::uint8_t *buffer) {
  TEST_ZE_ENTER;
  return give_bytes(native_binary(*find<module>(handle)), size, buffer);
}

ze_result_t zeModuleGetKernelNames(ze_module_handle_t handle, std::uint32_t *count,
                                   const char **names) {
  TEST_ZE_ENTER;
  const auto &entries = find<module>(handle)->facts.entries;
  auto next = entries.begin();
  for (std::uint32_t at = 0, end = enumerate(count, static_cast<void *>(names), entries.size());
       at < end; ++at, ++next)
    names[at] = next->first.c_str();
  return ZE_RESULT_SUCCESS;
}

// A module with imports fails to build, so there is never anything to link.
ze_result_t zeModuleGetProperties(ze_module_handle_t handle, ze_module_properties_t *facts) {
  TEST_ZE_ENTER;
  require_type(facts, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
  find<module>(handle);
  facts->flags = 0;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDynamicLink(std::uint32_t count, ze_module_handle_t *handles,
                                ze_module_build_log_handle_t *log_handle) {
  TEST_ZE_ENTER;
  for (std::uint32_t at = 0; at < count; ++at)
    require(find<module>(handles[at])->home == find<module>(handles[0])->home,
            "the modules belong to different contexts");
  if (log_handle) create<build_log>(log_handle, nullptr);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<build_log>(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t handle, std::size_t *size,
                                      char *buffer) {
  TEST_ZE_ENTER_AND(works);
  return give_bytes(find<build_log>(handle)->text + '\0', size, buffer);
}

ze_result_t zeKernelCreate(ze_module_handle_t module_handle, const ze_kernel_desc_t *how,
                           ze_kernel_handle_t *handle) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  const auto source = find<module>(module_handle);
  if (!source->facts.entries.contains(how->pKernelName)) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  const auto code = create<kernel>(handle, source->home, source);
  code->entry_name = how->pKernelName;
  code->compiled = std::make_unique<opencl_kernel>(*source->program, code->entry_name);
  for (const parameter_kind kind : code->entry().parameters) code->arguments.push_back({kind});
  if (const auto &required = code->entry().group_size; required[0] != 0)
    std::ranges::copy(required, code->group_size.begin());
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t handle) {
  TEST_ZE_ENTER_AND(works);
  destroy_object(*find<kernel>(handle));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t handle, std::uint32_t x, std::uint32_t y,
                                 std::uint32_t z) {
  TEST_ZE_ENTER;
  const auto code = find<kernel>(handle);
  const sole_use alone(current, code);
  const auto &required = code->entry().group_size;
  if (const double items = double(x) * y * z; items < 1 || items > limits::group_size ||
                                              (required[0] != 0 && required != std::array{x, y, z}))
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  code->group_size = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSuggestGroupSize(ze_kernel_handle_t handle, std::uint32_t items_x,
                                     std::uint32_t items_y, std::uint32_t items_z, std::uint32_t *x,
                                     std::uint32_t *y, std::uint32_t *z) {
  TEST_ZE_ENTER;
  find<kernel>(handle);
  if (items_x == 0 || items_y == 0 || items_z == 0)
    return ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION;
  constexpr std::uint32_t usual_size = 256;
  *x = std::gcd(items_x, usual_size);
  *y = std::gcd(items_y, usual_size / *x);
  *z = std::gcd(items_z, usual_size / *x / *y);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t handle, std::uint32_t index,
                                     std::size_t size, const void *value) {
  TEST_ZE_ENTER;
  const auto code = find<kernel>(handle);
  const sole_use alone(current, code);
  if (index >= code->arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  argument given{code->arguments[index].kind, true, size};
  if (given.kind == parameter_kind::local)
    require(!value, "an argument in local memory takes a size and no value");
  else
    given.bytes =
        value ? std::string(static_cast<const char *>(value), size) : std::string(size, 0);
  if (!code->compiled->accepts(index, given)) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  code->arguments[index] = std::move(given);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t handle,
                                      ze_kernel_indirect_access_flags_t flags) {
  TEST_ZE_ENTER;
  const auto code = find<kernel>(handle);
  const sole_use alone(current, code);
  code->indirect_access = flags;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetIndirectAccess(ze_kernel_handle_t handle,
                                      ze_kernel_indirect_access_flags_t *flags) {
  TEST_ZE_ENTER;
  *flags = find<kernel>(handle)->indirect_access;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t *facts) {
  TEST_ZE_ENTER;
  require_type(facts, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  const auto code = find<kernel>(handle);
  const entry_point &entry = code->entry();
  clear(facts);
  facts->numKernelArgs = code->arguments.size();
  facts->requiredGroupSizeX = entry.group_size[0];
  facts->requiredGroupSizeY = entry.group_size[1];
  facts->requiredGroupSizeZ = entry.group_size[2];
  facts->requiredSubgroupSize = entry.sub_group_size;
  facts->maxSubgroupSize = entry.sub_group_size != 0 ? entry.sub_group_size : 16;
  facts->maxNumSubgroups = limits::group_size / facts->maxSubgroupSize;
  facts->localMemSize = code->compiled->own_local_bytes();
  if (auto *preferred = static_cast<ze_kernel_preferred_group_size_properties_t *>(
          find_extension(facts->pNext, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES)))
    preferred->preferredMultiple = facts->maxSubgroupSize;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetName(ze_kernel_handle_t handle, std::size_t *size, char *buffer) {
  TEST_ZE_ENTER;
  return give_bytes(find<kernel>(handle)->entry_name + '\0', size, buffer);
}

} // namespace

TEST_ZE_TABLE(Module, ze_module_dditable_t) {
  TEST_ZE_OFFER(Module, Create);
  TEST_ZE_OFFER(Module, Destroy);
  TEST_ZE_OFFER(Module, GetNativeBinary);
  TEST_ZE_OFFER(Module, GetKernelNames);
  TEST_ZE_OFFER(Module, GetProperties);
  TEST_ZE_OFFER(Module, DynamicLink);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(ModuleBuildLog, ze_module_build_log_dditable_t) {
  TEST_ZE_OFFER(ModuleBuildLog, Destroy);
  TEST_ZE_OFFER(ModuleBuildLog, GetString);
  return ZE_RESULT_SUCCESS;
}

TEST_ZE_TABLE(Kernel, ze_kernel_dditable_t) {
  TEST_ZE_OFFER(Kernel, Create);
  TEST_ZE_OFFER(Kernel, Destroy);
  TEST_ZE_OFFER(Kernel, SetGroupSize);
  TEST_ZE_OFFER(Kernel, SuggestGroupSize);
  TEST_ZE_OFFER(Kernel, SetArgumentValue);
  TEST_ZE_OFFER(Kernel, SetIndirectAccess);
  TEST_ZE_OFFER(Kernel, GetIndirectAccess);
  TEST_ZE_OFFER(Kernel, GetProperties);
  TEST_ZE_OFFER(Kernel, GetName);
  return ZE_RESULT_SUCCESS;
}

} // namespace test_ze
