// Kernels that a driver has compiled from SPIR-V.
#pragma once

#include "runtime/backend/device.hpp"

#include <sheaf/abi/spirv.hpp>

#include <atomic>

namespace sheaf::spirv {

class device;

/// One image's entry on one device. Never destroyed once it has been launched.
class function {
public:
  virtual ~function() = default;

  /// What `device::restore` takes, or nothing if the driver will not say.
  virtual std::string binary() const = 0;

  abi::spirv_header header{};
  std::size_t max_group_size = 1;
  std::size_t preferred_group_multiple = 1;
};

/// Where a kernel reports a failed assertion.
struct assertion_flag {
  std::string kernel_name;
  std::uint32_t *on_device;
  /// The same word, unless the host cannot see the device's.
  std::uint32_t *on_host;
};

class kernel final : public backend::kernel {
public:
  /// Compiles the plain variant, so that the submission itself reports an image that is refused.
  kernel(device &owner, const abi::kernel_descriptor &described);

  function &plain() const { return m_plain; }
  /// Compiled on first use.
  function &general() const;

  /// Null if it has no assertion.
  const assertion_flag *assertion = nullptr;

private:
  device &m_owner;
  function &m_plain;
  mutable std::atomic<function *> m_general = nullptr;
};

} // namespace sheaf::spirv
