// What launches share with kernel bundles, and with kernels that Sheaf did not compile.
#pragma once

#include "runtime/api/objects.hpp"
#include "runtime/backends/interface/interop.hpp"

#include <string>

namespace sycl::detail {

/// Why the device cannot run the kernel, or nothing.
std::string obstacle_to(const sheaf::abi::kernel_descriptor &kernel, const device_impl &where);

/// Makes the kernel ready on first use. Throws errc::kernel_not_supported or errc::build.
const sheaf::backend::kernel &load_kernel(sheaf::abi::kernel_descriptor &kernel,
                                          device_impl &where);

/// Fills in the group counts, and throws if the launch exceeds a limit. Returns false if there is
/// nothing to run.
bool check_launch(sheaf::backend::kernel_launch &launch, device_impl &where);

// For graphs, which change a launch after it has been described.

struct launch_shape {
  sheaf::abi::launch_geometry geometry;
  unsigned dimensions;
  bool has_groups;
};

/// Null unless the operation is just the launch of a kernel that Sheaf compiled.
const sheaf::backend::kernel_launch *launch_of(const core::operation &work);
/// Nothing unless the operation is just the launch of a native kernel.
std::optional<launch_shape> native_shape_of(const core::operation &work);
/// Another launch of a native kernel, with those arguments in place of the original's. Throws if
/// the shape does not suit the kernel.
std::unique_ptr<core::operation>
change_native_launch(const core::operation &original, const std::optional<launch_shape> &shape,
                     std::span<const sheaf::backend::native_argument> arguments,
                     device_impl &where);

} // namespace sycl::detail
