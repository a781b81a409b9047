// A Level Zero kernel, whoever compiled it.
#pragma once

#include "runtime/backends/level_zero/loader.hpp"
#include "runtime/backends/spirv_common/kernel.hpp"

#include <mutex>

namespace sheaf::level_zero {

class device;

using module_ref = std::shared_ptr<std::remove_pointer_t<ze_module_handle_t>>;
using kernel_ref = std::shared_ptr<std::remove_pointer_t<ze_kernel_handle_t>>;

/// Arguments and the group's size are state of the kernel, so `mutex` is held from setting them
/// until the launch.
struct launchable {
  launchable(module_ref module, kernel_ref kernel);

  /// Null `value` asks for local memory.
  void set_argument(std::uint32_t index, const void *value, std::size_t bytes) const {
    call(api.zeKernelSetArgumentValue, kernel.get(), index, bytes, value);
  }
  /// Memory that is not an argument is otherwise not resident while the kernel runs.
  void allow_indirect_access(bool to_shared);
  /// How many work-items a group can have, as far as the kernel decides that.
  std::size_t most_items() const;

  /// Declared first, because the module must outlive the kernel.
  const module_ref module;
  const kernel_ref kernel;
  const ze_kernel_properties_t facts;
  bool follows_shared_pointers = false;
  std::mutex mutex;
};

class function final : public spirv_common::function, public launchable {
public:
  /// Throws `failure::build` with the driver's log.
  function(device &owner, ze_module_format_t format, std::string_view code,
           const std::string &options, const char *entry);

  std::string binary() const override;
  void limit_indirect_access() override { allow_indirect_access(is_open()); }

private:
  function(const module_ref &built, const char *entry);
};

} // namespace sheaf::level_zero
