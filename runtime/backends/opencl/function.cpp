#include "runtime/backends/opencl/function.hpp"

namespace sheaf::opencl {
namespace {

counted<cl_kernel> build(cl_program program, cl_device_id device, const std::string &options,
                         const char *entry) {
  if (const cl_int result =
          api.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
      result != CL_SUCCESS)
    fail_to_build(result, api.clBuildProgram.symbol, program, device);
  cl_int result = CL_SUCCESS;
  counted kernel(api.clCreateKernel(program, entry, &result));
  // Some drivers compile only now.
  if (result != CL_SUCCESS) fail_to_build(result, api.clCreateKernel.symbol, program, device);
  return kernel;
}

} // namespace

void fail_to_build(cl_int result, const char *symbol, cl_program program, cl_device_id device) {
  if (result == CL_OUT_OF_HOST_MEMORY) fail(result, symbol);
  std::string message = "the OpenCL driver cannot build it: " + describe(result, symbol);
  try {
    if (program)
      message += '\n' + ask_text(api.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  } catch (const backend::error &) {
    message += ", and has no log";
  }
  throw backend::error(backend::failure::build, message, result);
}

function::function(counted<cl_program> unbuilt, cl_device_id device, const std::string &options,
                   const char *entry)
    : launchable(build(unbuilt.get(), device, options, entry)), program(std::move(unbuilt)),
      m_device(device) {
  const auto limit = [&](cl_kernel_work_group_info which) {
    return std::max<std::size_t>(
        ask<std::size_t>(api.clGetKernelWorkGroupInfo, kernel.get(), device, which), 1);
  };
  native_program = to_native(program.get());
  native_kernel = to_native(kernel.get());
  max_group_size = limit(CL_KERNEL_WORK_GROUP_SIZE);
  preferred_group_multiple = limit(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  drivers_local_bytes =
      ask<cl_ulong>(api.clGetKernelWorkGroupInfo, kernel.get(), device, CL_KERNEL_LOCAL_MEM_SIZE);
}

std::string function::binary() const try {
  const auto devices =
      ask_list<cl_device_id>(api.clGetProgramInfo, program.get(), CL_PROGRAM_DEVICES);
  const auto sizes =
      ask_list<std::size_t>(api.clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES);
  const std::size_t own = std::ranges::find(devices, m_device) - devices.begin();
  if (own >= sizes.size()) return {};

  // Room for every device's binary: not every driver skips a null pointer.
  std::vector<std::string> binaries(sizes.size());
  std::vector<char *> places;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    binaries[index].resize(sizes[index]);
    places.push_back(binaries[index].data());
  }
  call(api.clGetProgramInfo, program.get(), CL_PROGRAM_BINARIES, places.size() * sizeof(char *),
       static_cast<void *>(places.data()), nullptr);
  return std::move(binaries[own]);
} catch (const backend::error &) {
  return {};
}

} // namespace sheaf::opencl
