// Kernels that a driver has compiled from SPIR-V.
#pragma once

#include "runtime/backends/interface/device.hpp"

#include <sheaf/abi/spirv.hpp>

#include <atomic>
#include <cstring>

namespace sheaf::spirv_common {

class device;

/// One image's entry on one device. Never destroyed once it has been launched.
class function {
public:
  virtual ~function() = default;

  /// What `device::restore` takes, or nothing if the driver will not say.
  virtual std::string binary() const = 0;

  /// Whether a launch can reach shared memory that no argument points into.
  bool is_open() const { return (header.flags & abi::spirv_follows_only_arguments) == 0; }
  /// Tells the driver what `is_open` says. Called once, when `header` has been set.
  virtual void limit_indirect_access() = 0;
  std::uint32_t first_pointer_argument() const {
    return abi::spirv_local_argument + (header.own_local_bytes != 0 ? 1 : 0);
  }

  abi::spirv_header header{};
  std::vector<abi::spirv_pointer> pointers;
  backend::native_handle native_program = 0, native_kernel = 0;
  std::size_t max_group_size = 1;
  std::size_t preferred_group_multiple = 1;
  /// What the driver's compiler has taken for itself, as for the sums of a work-group.
  std::uint64_t drivers_local_bytes = 0;
};

/// The value of a pointer that lies in `bytes`.
inline void *pointer_in(const void *bytes, const abi::spirv_pointer &place) {
  void *value = nullptr;
  std::memcpy(static_cast<void *>(&value), static_cast<const char *>(bytes) + place.offset,
              sizeof value);
  return value;
}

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

  bool disturbs_host(const backend::kernel_launch &launch) const override;

  /// Whether the plain model can run the launch, if the driver takes it in one part.
  bool is_plain(const backend::kernel_launch &launch) const;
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
