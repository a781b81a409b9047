// The user's programs and kernels.
#include "runtime/backends/opencl/stream.hpp"

namespace sheaf::opencl {
namespace {

using backend::native_handle;
using backend::program_state;

void require_context(device &owner, cl_context actual, const char *what) {
  if (actual != owner.within().handle())
    throw backend::error(backend::failure::runtime,
                         std::string("the ") + what + " belongs to another context");
}

class adopted_program final : public backend::native_program,
                              public std::enable_shared_from_this<adopted_program> {
public:
  adopted_program(device &owner, counted<cl_program> program)
      : m_owner(owner), m_program(std::move(program)) {}

  native_handle handle() const override { return to_native(m_program.get()); }

  program_state state() const override {
    switch (ask<cl_program_binary_type>(api.clGetProgramBuildInfo, m_program.get(), m_owner.root_id,
                                        CL_PROGRAM_BINARY_TYPE)) {
    case CL_PROGRAM_BINARY_TYPE_NONE: return program_state::input;
    case CL_PROGRAM_BINARY_TYPE_EXECUTABLE: return program_state::executable;
    default: return program_state::object;
    }
  }

  std::shared_ptr<native_program> advance_to(program_state wanted) override {
    const program_state now = state();
    if (now == program_state::object && wanted == program_state::executable) return link_with({});
    if (now >= wanted) return shared_from_this();
    const cl_program program = m_program.get();
    const bool builds = wanted == program_state::executable;
    const cl_int result = builds ? api.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)
                                 : api.clCompileProgram(program, 0, nullptr, "", 0, nullptr,
                                                        nullptr, nullptr, nullptr);
    if (result != CL_SUCCESS)
      fail_to_build(result, builds ? api.clBuildProgram.symbol : api.clCompileProgram.symbol,
                    program, m_owner.root_id);
    return shared_from_this();
  }

  std::shared_ptr<native_program>
  link_with(std::span<const std::shared_ptr<native_program>> others) override {
    std::vector<cl_program> objects{m_program.get()};
    for (const auto &other : others) objects.push_back(std::bit_cast<cl_program>(other->handle()));
    cl_int result = CL_SUCCESS;
    counted linked(api.clLinkProgram(m_owner.within().handle(), 0, nullptr, "",
                                     static_cast<cl_uint>(objects.size()), objects.data(), nullptr,
                                     nullptr, &result));
    if (result != CL_SUCCESS)
      fail_to_build(result, api.clLinkProgram.symbol, linked.get(), m_owner.root_id);
    return std::make_shared<adopted_program>(m_owner, std::move(linked));
  }

private:
  device &m_owner;
  counted<cl_program> m_program;
};

class adopted_kernel final : public backend::native_kernel {
public:
  explicit adopted_kernel(cl_kernel kernel) : m_code(counted<cl_kernel>::share(kernel)) {}

  native_handle handle() const override { return to_native(kernel()); }
  native_handle program() const override {
    return to_native(ask<cl_program>(api.clGetKernelInfo, kernel(), CL_KERNEL_PROGRAM));
  }
  std::string name() const override {
    return ask_text(api.clGetKernelInfo, kernel(), CL_KERNEL_FUNCTION_NAME);
  }
  std::string attributes() const override {
    return ask_text(api.clGetKernelInfo, kernel(), CL_KERNEL_ATTRIBUTES);
  }
  unsigned argument_count() const override {
    return ask<cl_uint>(api.clGetKernelInfo, kernel(), CL_KERNEL_NUM_ARGS);
  }

  backend::native_kernel_limits limits_on(backend::device &where) const override {
    const cl_device_id id = static_cast<device &>(where).root_id;
    const auto &query = api.clGetKernelWorkGroupInfo;
    return {ask<std::size_t>(query, kernel(), id, CL_KERNEL_WORK_GROUP_SIZE),
            ask<std::size_t>(query, kernel(), id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
            ask<cl_ulong>(query, kernel(), id, CL_KERNEL_PRIVATE_MEM_SIZE),
            ask<spirv_common::sizes>(query, kernel(), id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)};
  }

  void launch(backend::stream &line, const backend::native_launch &work) override {
    auto &queue = static_cast<stream &>(line);
    const abi::launch_geometry &shape = work.geometry;
    grid sizes{.dimensions = work.dimensions, .offset = shape.global_offset};
    std::ranges::copy(shape.global_size, sizes.items.begin());
    // OpenCL does not pick the group that a kernel requires.
    const spirv_common::sizes required = limits_on(queue.owner()).required_group_size;
    sizes.group = work.has_groups ? shape.local_size : required[0] != 0 ? required.data() : nullptr;

    const std::lock_guard lock(m_code.mutex);
    for (const backend::native_argument &each : work.arguments) switch (each.by) {
        using enum backend::native_argument::passing;
      case value: m_code.set_value(each.index, each.value.data(), each.value.size()); break;
      case pointer: queue.owner().within().set_pointer(kernel(), each.index, each.address); break;
      case local: m_code.set_local(each.index, std::max<std::size_t>(each.local_bytes, 1)); break;
      }
    queue.launch(m_code, sizes);
  }

private:
  cl_kernel kernel() const { return m_code.kernel.get(); }

  launchable m_code;
};

} // namespace

std::shared_ptr<backend::native_program> device::adopt_program(native_handle handle, bool) {
  const auto program = std::bit_cast<cl_program>(handle);
  require_context(*this, ask<cl_context>(api.clGetProgramInfo, program, CL_PROGRAM_CONTEXT),
                  "cl_program");
  return std::make_shared<adopted_program>(*this, counted<cl_program>::share(program));
}

std::shared_ptr<backend::native_kernel>
device::adopt_kernel(native_handle handle, bool, std::shared_ptr<backend::native_program>) {
  const auto kernel = std::bit_cast<cl_kernel>(handle);
  require_context(*this, ask<cl_context>(api.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT),
                  "cl_kernel");
  return std::make_shared<adopted_kernel>(kernel);
}

} // namespace sheaf::opencl
