// One OpenCL device, in one context. describe.cpp finds its facts, and its
// `backend::interop` is in interop.cpp and program.cpp.
#pragma once

#include "runtime/backends/opencl/function.hpp"
#include "runtime/backends/spirv_common/device.hpp"

namespace sheaf::opencl {

struct description : spirv_common::description {
  cl_device_svm_capabilities svm = 0;
  std::string build_options;
};

bool has_usm_extension(cl_device_id device);

/// Throws a backend::error that says why, if Sheaf cannot use the device.
description describe(cl_platform_id platform, cl_device_id device, memory_model model);

class device final : public spirv_common::device {
public:
  /// `whole` is the device that a sub-device is a part of.
  device(std::shared_ptr<context> within, cl_device_id id, const description &described,
         const device *whole = nullptr);

  std::unique_ptr<backend::stream> make_stream() override;
  backend::partition_options ways_to_partition() override;
  std::vector<std::unique_ptr<backend::device>>
  partition(const backend::partition_request &request) override;

  backend::native_handle native() override { return to_native(id); }
  backend::native_handle native_context() override { return to_native(within().handle()); }
  bool can_adopt_stream(backend::native_handle queue) override;
  std::unique_ptr<backend::stream> adopt_stream(backend::native_handle queue) override;
  std::unique_ptr<backend::marker> adopt_marker(backend::native_handle event) override;

  bool is_native_memory(const void *address) const override { return within().knows(address); }
  context &within() const { return *m_context; }
  counted<cl_command_queue> make_queue(cl_command_queue_properties properties) const;
  /// One of the back end's own kernels, compiled on first use. `source` is a constant. The kernel
  /// reaches only what its arguments point into.
  function &own_kernel(const char *source, const char *entry);
  /// A finished event's end on the host's clock. `queued_ns` is when the event was enqueued.
  std::uint64_t host_time_of(cl_event event, std::uint64_t queued_ns);

  const cl_device_id id;
  /// The device in the context's list, which owns programs and memory for its sub-devices too.
  const cl_device_id root_id;
  const cl_device_svm_capabilities svm;

private:
  void *ask_driver(backend::memory_kind kind, std::size_t bytes) override;
  void free_block(void *first) noexcept override;
  function_ptr compile(std::string_view module, const std::string &options) override;
  function_ptr restore(std::string_view binary, const char *entry) override;

  backend::native_handle platform() override { return to_native(within().platform); }
  void retain(backend::native_type type, backend::native_handle handle) override;
  backend::native_hold hold(backend::native_type type, backend::native_handle handle,
                            bool takes_over) override;
  bool is_in_context(backend::native_handle context) override;
  std::unique_ptr<backend::device> twin_in(backend::native_handle context,
                                           backend::device *sibling) override;
  bool notify(backend::marker &awaited, const std::function<void()> &then) override;
  backend::native_hold show_memory(void *first, std::size_t bytes) override;
  std::unique_ptr<backend::native_memory> adopt_memory(backend::native_handle memory,
                                                       bool takes_over) override;
  std::shared_ptr<backend::native_program> adopt_program(backend::native_handle program,
                                                         bool takes_over) override;
  std::shared_ptr<backend::native_kernel>
  adopt_kernel(backend::native_handle kernel, bool takes_over,
               std::shared_ptr<backend::native_program> program) override;

  std::vector<counted<cl_device_id>> cut(std::vector<cl_device_partition_property> how) const;

  const std::shared_ptr<context> m_context;
  const std::string m_build_options;

  std::mutex m_own_kernels_mutex;
  std::map<const char *, function_ptr> m_own_kernels;
  std::vector<counted<cl_device_id>> m_parts;

  std::once_flag m_clock_once;
  /// The host's clock less the device's.
  std::uint64_t m_clock_offset_ns = 0;
};

} // namespace sheaf::opencl
