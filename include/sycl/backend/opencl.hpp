// The OpenCL back end's interoperability, with OpenCL's own header. Link with -lOpenCL.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <sycl/detail/opencl_traits.hpp>

namespace sycl::opencl {

template <class Object> std::uint32_t get_reference_count(Object object) {
  std::uint32_t count = 0;
  const auto ask = [&](auto query, std::uint32_t name) {
    if (query(object, name, sizeof count, &count, nullptr) != CL_SUCCESS)
      throw exception(errc::invalid, "get_reference_count: that is no valid OpenCL object");
  };
  if constexpr (std::is_same_v<Object, cl_device_id>)
    ask(clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_context>)
    ask(clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_command_queue>)
    ask(clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_event>)
    ask(clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_mem>)
    ask(clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_sampler>)
    ask(clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT);
  else if constexpr (std::is_same_v<Object, cl_program>)
    ask(clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT);
  else
    ask(clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT);
  return count;
}

} // namespace sycl::opencl
