// The native types of the OpenCL back end. They are declared as CL/cl.h declares them, so that
// header, which is slow to parse, may come before this one, after it, or not at all.
#pragma once

#include <sycl/backend.hpp>

#define SYCL_BACKEND_OPENCL 1

using cl_platform_id = struct _cl_platform_id *;
using cl_device_id = struct _cl_device_id *;
using cl_context = struct _cl_context *;
using cl_command_queue = struct _cl_command_queue *;
using cl_event = struct _cl_event *;
using cl_mem = struct _cl_mem *;
using cl_sampler = struct _cl_sampler *;
using cl_program = struct _cl_program *;
using cl_kernel = struct _cl_kernel *;

struct _cl_command_buffer_khr;

namespace sycl {
namespace detail {

template <class SyclType> struct opencl_native;
template <> struct opencl_native<platform> : native_types<cl_platform_id> {};
template <> struct opencl_native<device> : native_types<cl_device_id> {};
template <> struct opencl_native<context> : native_types<cl_context> {};
template <> struct opencl_native<queue> : native_types<cl_command_queue> {};
template <> struct opencl_native<event> : native_types<std::vector<cl_event>> {};
template <> struct opencl_native<kernel> : native_types<cl_kernel> {};
template <> struct opencl_native<executable_graph> : native_types<_cl_command_buffer_khr *> {};
template <bundle_state State>
struct opencl_native<kernel_bundle<State>> : native_types<cl_program, std::vector<cl_program>> {};
template <class T, int Dimensions, class Allocator>
struct opencl_native<buffer<T, Dimensions, Allocator>> : native_types<cl_mem, std::vector<cl_mem>> {
};

SHEAF_EXPORT std::shared_ptr<bundle_impl>
bundle_of_programs(const context &within, const std::vector<device> &devices,
                   const std::vector<cl_program> &programs, bundle_state state);

} // namespace detail

template <> class backend_traits<backend::opencl> {
public:
  template <class SyclType> using input_type = typename detail::opencl_native<SyclType>::input;
  template <class SyclType> using return_type = typename detail::opencl_native<SyclType>::result;
};

namespace opencl {

SHEAF_EXPORT bool has_extension(const platform &subject, const std::string &extension);
SHEAF_EXPORT bool has_extension(const device &subject, const std::string &extension);

/// CL_SUCCESS unless an OpenCL call caused it.
SHEAF_EXPORT std::int32_t get_error_code(const exception &error) noexcept;

template <bundle_state State>
kernel_bundle<State> create_bundle(const context &within, const std::vector<device> &devices,
                                   const std::vector<cl_program> &programs) {
  return detail::impl_access::make<kernel_bundle<State>>(
      detail::bundle_of_programs(within, devices, programs, State));
}
SHEAF_EXPORT kernel_bundle<bundle_state::executable>
create_bundle(const context &within, const std::vector<device> &devices,
              const std::vector<cl_kernel> &kernels);

} // namespace opencl
} // namespace sycl
