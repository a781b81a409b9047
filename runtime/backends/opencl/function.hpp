// A cl_kernel, whoever compiled it.
#pragma once

#include "runtime/backends/opencl/context.hpp"
#include "runtime/backends/spirv_common/kernel.hpp"

namespace sheaf::opencl {

/// Arguments are state of the cl_kernel, so `mutex` is held from setting them until the launch.
struct launchable {
  explicit launchable(counted<cl_kernel> kernel) : kernel(std::move(kernel)) {}

  void set_value(cl_uint index, const void *value, std::size_t bytes) const {
    call(api.clSetKernelArg, kernel.get(), index, bytes, value);
  }
  void set_local(cl_uint index, std::size_t bytes) const { set_value(index, nullptr, bytes); }

  const counted<cl_kernel> kernel;
  std::mutex mutex;
  /// For `context::allow_indirect_access`.
  std::uint64_t memory_seen = 0;
  bool follows_shared_pointers = true;
};

class function final : public spirv_common::function, public launchable {
public:
  /// Builds the program. Throws `failure::build` with the driver's log.
  function(counted<cl_program> unbuilt, cl_device_id device, const std::string &options,
           const char *entry);

  std::string binary() const override;
  void limit_indirect_access() override { follows_shared_pointers = is_open(); }

  const counted<cl_program> program;

private:
  cl_device_id m_device;
};

/// Throws the error for a program that the driver did not compile or link. `program` may be null.
[[noreturn]] void fail_to_build(cl_int result, const char *symbol, cl_program program,
                                cl_device_id device);

} // namespace sheaf::opencl
