#include "runtime/backends/level_zero/function.hpp"

#include "runtime/backends/level_zero/device.hpp"

namespace sheaf::level_zero {
namespace {

/// Throws `failure::build` with the log, unless `result` is success. Destroys the log.
void check_build(ze_result_t result, const char *symbol, ze_module_build_log_handle_t log) {
  const auto held = own(log, api.zeModuleBuildLogDestroy);
  if (result == ZE_RESULT_SUCCESS) return;
  if (result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
      result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)
    fail(result, symbol);

  std::string message = "the Level Zero driver cannot build it: " + describe(result, symbol);
  std::size_t bytes = 0;
  if (log && api.zeModuleBuildLogGetString(log, &bytes, nullptr) == ZE_RESULT_SUCCESS) {
    std::string text(bytes, '\0');
    api.zeModuleBuildLogGetString(log, &bytes, text.data());
    (message += '\n') += text.c_str();
  }
  throw backend::error(backend::failure::build, message, result);
}

module_ref build(device &owner, ze_module_format_t format, std::string_view code,
                 const std::string &options) {
  auto wanted = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  wanted.format = format;
  wanted.inputSize = code.size();
  wanted.pInputModule = reinterpret_cast<const std::uint8_t *>(code.data());
  wanted.pBuildFlags = options.c_str();
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t result = owner.attempt(api.zeModuleCreate, owner.within().handle(),
                                           owner.handle, &wanted, &module, &log);
  check_build(result, api.zeModuleCreate.symbol, log);
  return own(module, api.zeModuleDestroy);
}

kernel_ref find_entry(const module_ref &module, const char *entry) {
  auto wanted = blank<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  wanted.pKernelName = entry;
  ze_kernel_handle_t kernel = nullptr;
  check_build(api.zeKernelCreate(module.get(), &wanted, &kernel), api.zeKernelCreate.symbol,
              nullptr);
  return own(kernel, api.zeKernelDestroy);
}

} // namespace

launchable::launchable(module_ref module, kernel_ref kernel)
    : module(std::move(module)), kernel(std::move(kernel)),
      facts(ask<ze_kernel_properties_t>(api.zeKernelGetProperties, this->kernel.get(),
                                        ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES)) {}

void launchable::allow_indirect_access(bool to_shared) {
  call(api.zeKernelSetIndirectAccess, kernel.get(),
       ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
           (to_shared ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED : 0));
  follows_shared_pointers = to_shared;
}

std::size_t launchable::most_items() const {
  const std::size_t items = std::size_t{facts.maxSubgroupSize} * facts.maxNumSubgroups;
  return items != 0 ? items : backend::device_properties::no_limit;
}

function::function(device &owner, ze_module_format_t format, std::string_view code,
                   const std::string &options, const char *entry)
    : function(build(owner, format, code, options), entry) {}

function::function(const module_ref &built, const char *entry)
    : launchable(built, find_entry(built, entry)) {
  native_program = to_native(module.get());
  native_kernel = to_native(kernel.get());
  max_group_size = most_items();
  preferred_group_multiple = std::max(facts.maxSubgroupSize, 1U);
  drivers_local_bytes = facts.localMemSize;
}

std::string function::binary() const {
  std::size_t bytes = 0;
  if (api.zeModuleGetNativeBinary(module.get(), &bytes, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::string result(bytes, '\0');
  auto *const first = reinterpret_cast<std::uint8_t *>(result.data());
  if (api.zeModuleGetNativeBinary(module.get(), &bytes, first) != ZE_RESULT_SUCCESS) return {};
  return result;
}

} // namespace sheaf::level_zero
