#include "runtime/backends/opencl/loader.hpp"

#include <iterator>
#include <sstream>

namespace sheaf::opencl {
namespace {

using backend::failure;

const char *name_of(cl_int result) {
  switch (result) {
#define SHEAF_NAME(code)                                                                           \
  case code: return #code;
    SHEAF_NAME(CL_DEVICE_NOT_FOUND)
    SHEAF_NAME(CL_DEVICE_NOT_AVAILABLE)
    SHEAF_NAME(CL_COMPILER_NOT_AVAILABLE)
    SHEAF_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    SHEAF_NAME(CL_OUT_OF_RESOURCES)
    SHEAF_NAME(CL_OUT_OF_HOST_MEMORY)
    SHEAF_NAME(CL_PROFILING_INFO_NOT_AVAILABLE)
    SHEAF_NAME(CL_MEM_COPY_OVERLAP)
    SHEAF_NAME(CL_BUILD_PROGRAM_FAILURE)
    SHEAF_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    SHEAF_NAME(CL_COMPILE_PROGRAM_FAILURE)
    SHEAF_NAME(CL_LINK_PROGRAM_FAILURE)
    SHEAF_NAME(CL_DEVICE_PARTITION_FAILED)
    SHEAF_NAME(CL_INVALID_VALUE)
    SHEAF_NAME(CL_INVALID_PLATFORM)
    SHEAF_NAME(CL_INVALID_DEVICE)
    SHEAF_NAME(CL_INVALID_CONTEXT)
    SHEAF_NAME(CL_INVALID_QUEUE_PROPERTIES)
    SHEAF_NAME(CL_INVALID_COMMAND_QUEUE)
    SHEAF_NAME(CL_INVALID_MEM_OBJECT)
    SHEAF_NAME(CL_INVALID_BINARY)
    SHEAF_NAME(CL_INVALID_BUILD_OPTIONS)
    SHEAF_NAME(CL_INVALID_PROGRAM)
    SHEAF_NAME(CL_INVALID_PROGRAM_EXECUTABLE)
    SHEAF_NAME(CL_INVALID_KERNEL_NAME)
    SHEAF_NAME(CL_INVALID_KERNEL)
    SHEAF_NAME(CL_INVALID_ARG_INDEX)
    SHEAF_NAME(CL_INVALID_ARG_VALUE)
    SHEAF_NAME(CL_INVALID_ARG_SIZE)
    SHEAF_NAME(CL_INVALID_KERNEL_ARGS)
    SHEAF_NAME(CL_INVALID_WORK_GROUP_SIZE)
    SHEAF_NAME(CL_INVALID_WORK_ITEM_SIZE)
    SHEAF_NAME(CL_INVALID_EVENT_WAIT_LIST)
    SHEAF_NAME(CL_INVALID_EVENT)
    SHEAF_NAME(CL_INVALID_OPERATION)
    SHEAF_NAME(CL_INVALID_BUFFER_SIZE)
    SHEAF_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
#undef SHEAF_NAME
  default: return "an error";
  }
}

failure classify(cl_int result) {
  switch (result) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_RESOURCES:
  case CL_OUT_OF_HOST_MEMORY: return failure::out_of_memory;
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE:
  case CL_INVALID_GLOBAL_WORK_SIZE: return failure::invalid_launch;
  default: return failure::runtime;
  }
}

} // namespace

constinit loader api;

void loader::open(const std::string &library) {
  const backend::shared_library opened(library, "OpenCL loader");
#define SHEAF_RESOLVE(name) opened.require(name);
  SHEAF_OPENCL_CALLS(SHEAF_RESOLVE)
#undef SHEAF_RESOLVE
}

std::string describe(cl_int result, const char *symbol) {
  return std::string(symbol) + " gave " + name_of(result) + " (" + std::to_string(result) + ")";
}

void fail(cl_int result, const char *symbol) {
  throw backend::error(classify(result), describe(result, symbol), result);
}

std::vector<std::string> words_of(const std::string &text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

} // namespace sheaf::opencl
