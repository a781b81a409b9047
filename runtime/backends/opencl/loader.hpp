// The OpenCL ICD loader, opened at run time.
#pragma once

#include "runtime/backends/interface/shared_library.hpp"
#include "runtime/backends/interface/stream.hpp"
#include "runtime/backends/spirv_common/shutdown.hpp"

#include <CL/cl_ext.h>

#include <bit>
#include <utility>
#include <vector>

// clang-format off
#define SHEAF_OPENCL_CALLS(X)                                                                      \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetExtensionFunctionAddressForPlatform)             \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice)  \
  X(clCreateContext) X(clGetContextInfo) X(clRetainContext) X(clReleaseContext)                    \
  X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) X(clRetainCommandQueue)           \
  X(clReleaseCommandQueue) X(clFlush) X(clFinish) X(clEnqueueMarkerWithWaitList)                   \
  X(clEnqueueBarrierWithWaitList) X(clEnqueueNDRangeKernel)                                        \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback)            \
  X(clRetainEvent) X(clReleaseEvent)                                                               \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                          \
  X(clCreateBuffer) X(clGetMemObjectInfo) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer)           \
  X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clRetainMemObject) X(clReleaseMemObject)      \
  X(clCreateProgramWithIL) X(clCreateProgramWithSource) X(clCreateProgramWithBinary)               \
  X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo)                       \
  X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram)                                  \
  X(clCreateKernel) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clSetKernelArg)               \
  X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clRetainKernel) X(clReleaseKernel)
// clang-format on

namespace sheaf::opencl {

using backend::to_native;

/// Plain data, so it works while static objects are destroyed.
struct loader {
  SHEAF_OPENCL_CALLS(SHEAF_ENTRY_POINT)
  spirv_common::shutdown_watch shutdown;

  /// Call once, before any other use. Throws a backend::error that says why the loader is unusable.
  void open(const std::string &library);
};

extern loader api;

/// "clBuildProgram gave CL_BUILD_PROGRAM_FAILURE (-11)"
std::string describe(cl_int result, const char *symbol);
[[noreturn]] void fail(cl_int result, const char *symbol);

template <class Signature, class... Arguments>
void call(const backend::entry_point<Signature> &entry, Arguments... arguments) {
  if (const cl_int result = entry(arguments...); result != CL_SUCCESS) fail(result, entry.symbol);
}

/// For the calls that return an object, and their result through a last argument.
template <class Signature, class... Arguments>
auto create(const backend::entry_point<Signature> &entry, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  const auto created = entry(arguments..., &result);
  if (result != CL_SUCCESS) fail(result, entry.symbol);
  return created;
}

// The clGet...Info calls. `subject` is their leading arguments.

template <class Value, class Signature, class... Subject>
Value ask(const backend::entry_point<Signature> &entry, Subject... subject) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion)
  call(entry, subject..., sizeof value, &value, nullptr);
  return value;
}

template <class Element, class Signature, class... Subject>
std::vector<Element> ask_list(const backend::entry_point<Signature> &entry, Subject... subject) {
  std::size_t bytes = 0;
  call(entry, subject..., std::size_t{0}, nullptr, &bytes);
  std::vector<Element> list(bytes / sizeof(Element)); // NOLINT(bugprone-sizeof-expression)
  if (bytes != 0) call(entry, subject..., bytes, static_cast<void *>(list.data()), nullptr);
  return list;
}

template <class Signature, class... Subject>
std::string ask_text(const backend::entry_point<Signature> &entry, Subject... subject) {
  const std::vector<char> letters = ask_list<char>(entry, subject...);
  std::string text(letters.begin(), letters.end());
  return text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
}

std::vector<std::string> words_of(const std::string &text);

#define SHEAF_OPENCL_COUNTED(Handle, Name)                                                         \
  inline void retain(Handle handle) { call(api.clRetain##Name, handle); }                          \
  inline void release(Handle handle) noexcept { api.clRelease##Name(handle); }
SHEAF_OPENCL_COUNTED(cl_device_id, Device)
SHEAF_OPENCL_COUNTED(cl_context, Context)
SHEAF_OPENCL_COUNTED(cl_command_queue, CommandQueue)
SHEAF_OPENCL_COUNTED(cl_event, Event)
SHEAF_OPENCL_COUNTED(cl_mem, MemObject)
SHEAF_OPENCL_COUNTED(cl_program, Program)
SHEAF_OPENCL_COUNTED(cl_kernel, Kernel)
#undef SHEAF_OPENCL_COUNTED

/// One reference to an OpenCL object.
template <class Handle> class counted {
public:
  counted() = default;
  /// Takes over a reference.
  explicit counted(Handle handle) noexcept : m_handle(handle) {}
  counted(counted &&other) noexcept : m_handle(std::exchange(other.m_handle, nullptr)) {}
  counted &operator=(counted &&other) noexcept {
    std::swap(m_handle, other.m_handle);
    return *this;
  }
  ~counted() {
    if (m_handle && !api.shutdown.is_over()) release(m_handle);
  }

  /// Adds a reference.
  static counted share(Handle handle) {
    if (handle) retain(handle);
    return counted(handle);
  }

  Handle get() const noexcept { return m_handle; }
  explicit operator bool() const noexcept { return m_handle != nullptr; }

private:
  Handle m_handle = nullptr;
};

} // namespace sheaf::opencl
