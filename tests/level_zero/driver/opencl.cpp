#include "tests/level_zero/driver/opencl.hpp"

#include "tests/level_zero/driver/hardware_threads.hpp"
#include "tests/level_zero/driver/state.hpp"

#include <CL/cl.h>

#include <cstdlib>
#include <shared_mutex>

namespace test_ze {
namespace {

std::shared_mutex &running() {
  static auto *const mutex = new std::shared_mutex;
  return *mutex;
}
bool g_has_stopped = false;

void check(cl_int status, const char *doing) {
  if (status != CL_SUCCESS)
    violate(std::string("OpenCL failed in ") + doing + ", with " + std::to_string(status));
}

/// The driver reports its sub-group sizes without asking, and its memory is plain host pages.
bool is_suitable(cl_device_id device) {
  std::string extensions(16384, '\0');
  cl_device_svm_capabilities sharing = 0;
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, extensions.size(), extensions.data(), nullptr);
  clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof sharing, &sharing, nullptr);
  return extensions.find("cl_intel_spirv_subgroups") != extensions.npos &&
         (sharing & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
}

struct runtime {
  cl_device_id device = nullptr;
  cl_context context = nullptr;

  static const runtime &get() {
    static const runtime instance;
    return instance;
  }

  runtime() {
    std::array<cl_platform_id, 16> platforms{};
    clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms)
      if (platform &&
          clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS &&
          is_suitable(device)) {
        cl_int status = CL_SUCCESS;
        start_hardware_threads(
            [&] { context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status); });
        check(status, "clCreateContext");
        return;
      }
    violate("kernels need Intel's OpenCL runtime for CPUs; name it in OCL_ICD_VENDORS, and put the "
            "libstdc++ that it needs in LD_LIBRARY_PATH");
  }
};

std::unique_ptr<opencl_program> build(cl_program program, std::string &log) {
  if (!program) {
    log = "the module is not valid";
    return nullptr;
  }
  auto owned = std::make_unique<opencl_program>(program);
  cl_device_id device = runtime::get().device;
  if (clBuildProgram(program, 1, &device, "-cl-std=CL3.0", nullptr, nullptr) == CL_SUCCESS)
    return owned;
  std::size_t bytes = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes);
  std::string text(bytes, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, text.data(), nullptr);
  log = text.c_str();
  return nullptr;
}

} // namespace

void load_opencl() {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  cl_device_id device = nullptr;
  for (cl_platform_id platform : platforms)
    if (platform) clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
  // This runs just before the OpenCL runtime shuts down. A program may leave work on a device that
  // it has given up.
  on_exit(
      [](int, void *) {
        const std::lock_guard lock(running());
        g_has_stopped = true;
      },
      nullptr);
}

std::unique_ptr<opencl_program>
opencl_program::from_spirv(const std::string &spirv,
                           const std::map<std::uint32_t, std::string> &constants,
                           std::string &log) {
  cl_program program =
      clCreateProgramWithIL(runtime::get().context, spirv.data(), spirv.size(), nullptr);
  for (const auto &[id, value] : constants)
    if (program)
      check(clSetProgramSpecializationConstant(program, id, value.size(), value.data()),
            "clSetProgramSpecializationConstant");
  return build(program, log);
}

std::unique_ptr<opencl_program> opencl_program::from_binary(const std::string &binary,
                                                            std::string &log) {
  const std::size_t bytes = binary.size();
  const auto *first = reinterpret_cast<const unsigned char *>(binary.data());
  return build(clCreateProgramWithBinary(runtime::get().context, 1, &runtime::get().device, &bytes,
                                         &first, nullptr, nullptr),
               log);
}

opencl_program::~opencl_program() { clReleaseProgram(m_program); }

std::string opencl_program::binary() const {
  std::size_t bytes = 0;
  check(clGetProgramInfo(m_program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr),
        "clGetProgramInfo");
  std::string binary(bytes, '\0');
  char *first = binary.data();
  check(clGetProgramInfo(m_program, CL_PROGRAM_BINARIES, sizeof first, static_cast<void *>(&first),
                         nullptr),
        "clGetProgramInfo");
  return binary;
}

opencl_kernel::opencl_kernel(const opencl_program &program, const std::string &name) {
  cl_int status = CL_SUCCESS;
  m_kernel = clCreateKernel(program.m_program, name.c_str(), &status);
  check(status, "clCreateKernel");
  check(clGetKernelWorkGroupInfo(m_kernel, runtime::get().device, CL_KERNEL_LOCAL_MEM_SIZE,
                                 sizeof m_own_local_bytes, &m_own_local_bytes, nullptr),
        "clGetKernelWorkGroupInfo");
}

opencl_kernel::~opencl_kernel() { clReleaseKernel(m_kernel); }

int opencl_kernel::set(std::uint32_t index, const argument &value) {
  if (value.kind == parameter_kind::pointer)
    return clSetKernelArgSVMPointer(m_kernel, index, value.pointer());
  if (value.kind == parameter_kind::value)
    return clSetKernelArg(m_kernel, index, value.size, value.bytes.data());
  // A GPU's local memory starts at address 0. Here a kernel needs room to align its block.
  constexpr std::size_t slack = 256;
  return clSetKernelArg(m_kernel, index, value.size != 0 ? value.size + slack : 0, nullptr);
}

bool opencl_kernel::accepts(std::uint32_t index, const argument &value) {
  if (value.kind == parameter_kind::pointer) return value.size == sizeof(void *);
  const std::lock_guard lock(m_mutex);
  return set(index, value) == CL_SUCCESS;
}

void opencl_kernel::run(const std::vector<argument> &arguments, const launch_shape &shape) {
  const std::shared_lock alive(running());
  if (g_has_stopped) return;
  thread_local cl_command_queue queue = clCreateCommandQueueWithProperties(
      runtime::get().context, runtime::get().device, nullptr, nullptr);
  std::array<std::size_t, 3> items{};
  for (int axis = 0; axis < 3; ++axis) items[axis] = shape.groups[axis] * shape.group_size[axis];
  {
    const std::lock_guard lock(m_mutex);
    for (std::uint32_t index = 0; index < arguments.size(); ++index)
      check(set(index, arguments[index]), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue, m_kernel, 3, nullptr, items.data(), shape.group_size.data(),
                                 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }
  check(clFinish(queue), "clFinish");
}

} // namespace test_ze
