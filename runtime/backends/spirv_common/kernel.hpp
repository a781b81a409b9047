// Kernels that a driver has compiled from SPIR-V.
#pragma once

#include "runtime/backends/interface/device.hpp"

#include <sheaf/abi/spirv.hpp>

#include <atomic>

namespace sheaf::spirv_common {

class device;

/// One image's entry on one device. Never destroyed once it has been launched.
class function {
public:
  virtual ~function() = default;

  /// What `device::restore` takes, or nothing if the driver will not say.
  virtual std::string binary() const = 0;

  abi::spirv_header header{};
  backend::native_handle native_program = 0, native_kernel = 0;
  std::size_t max_group_size = 1;
  std::size_t preferred_group_multiple = 1;
};

/// Where a kernel reports a failed assertion or `printf`.
struct failure_flags {
  std::string kernel_name;
  abi::spirv_failures *on_device;
  /// The same as `on_device`, or a copy if the host cannot see that memory.
  abi::spirv_failures *on_host;
  bool has_reported_printing = false;
};

class kernel final : public backend::kernel {
public:
  /// Compiles the plain model, so that the submission itself reports an image that is refused.
  kernel(device &owner, const abi::kernel_descriptor &described);

  function &plain() const { return m_plain; }
  /// Compiled on first use.
  function &general() const;

  /// Null if the kernel neither prints nor has an assertion.
  const failure_flags *failures = nullptr;

private:
  device &m_owner;
  function &m_plain;
  mutable std::atomic<function *> m_general = nullptr;
};

} // namespace sheaf::spirv_common
