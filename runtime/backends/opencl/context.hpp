// An OpenCL context, and the memory in it. USM comes from cl_intel_unified_shared_memory where a
// device has that, and otherwise from SVM; nothing outside this class knows which.
#pragma once

#include "runtime/backends/interface/activity.hpp"
#include "runtime/backends/opencl/loader.hpp"

#include <map>
#include <mutex>

// clang-format off
#define SHEAF_OPENCL_EXTENSION_CALLS(X)                                                            \
  X(clHostMemAllocINTEL) X(clDeviceMemAllocINTEL) X(clSharedMemAllocINTEL) X(clMemFreeINTEL)       \
  X(clGetMemAllocInfoINTEL) X(clSetKernelArgMemPointerINTEL) X(clEnqueueMemcpyINTEL)               \
  X(clEnqueueMemFillINTEL) X(clEnqueueMigrateMemINTEL) X(clCreateProgramWithILKHR)
// clang-format on

namespace sheaf::opencl {

enum class memory_model { usm, svm };

/// Shared by the devices of a platform. Thread-safe, and never destroyed once it has been used.
class context {
public:
  /// The driver's context is created by the first call that needs it.
  context(cl_platform_id platform, std::vector<cl_device_id> devices, memory_model model);
  /// The user's context. It is retained by the first call that needs it.
  context(const context &like, cl_context adopted);

  cl_context handle();

  /// Null if memory is short. `svm` is the device's CL_DEVICE_SVM_CAPABILITIES. Only Intel's GPU
  /// driver takes a request that `is_oversized`.
  void *allocate(cl_device_id device, cl_device_svm_capabilities svm, backend::memory_kind kind,
                 std::size_t bytes, cl_uint alignment, bool is_oversized);
  void free(void *first) noexcept;
  /// Whether the driver allocated this memory. Of SVM, only what `allocate` gave is known.
  bool knows(const void *address);

  void copy(cl_command_queue queue, void *to, const void *from, std::size_t bytes,
            cl_event *done) const;
  void fill(cl_command_queue queue, void *first, std::span<const std::byte> pattern,
            std::size_t bytes, cl_event *done) const;
  /// A hint, so a refusal is no error. `done` is then left alone.
  void migrate(cl_command_queue queue, const void *first, std::size_t bytes, cl_event *done) const;

  void set_pointer(cl_kernel kernel, cl_uint index, const void *address) const;
  /// Before each launch: lets the kernel follow pointers that are not its arguments. `seen` belongs
  /// to that kernel, and starts as zero.
  void allow_indirect_access(cl_kernel kernel, cl_device_svm_capabilities svm, bool to_shared,
                             std::uint64_t &seen);

  counted<cl_program> program_from(std::string_view module);

  const cl_platform_id platform;
  const memory_model model;
  backend::activity streams;

private:
  struct extension_calls {
    SHEAF_OPENCL_EXTENSION_CALLS(SHEAF_ENTRY_POINT)
  };

  extension_calls m_more;
  const std::vector<cl_device_id> m_devices;
  const cl_context m_adopted = nullptr;
  std::atomic<cl_context> m_handle = nullptr;

  std::mutex m_mutex;
  /// From each block's start to its size.
  std::map<const void *, std::size_t, std::greater<>> m_svm_blocks;
  std::atomic<std::uint64_t> m_svm_generation = 1;
};

} // namespace sheaf::opencl
