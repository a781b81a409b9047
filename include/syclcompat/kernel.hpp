// CUDA's modules. A kernel library is a shared library that exports a `kernel_functor` called
// `<name>_wrapper` for each kernel. What cannot be loaded or found throws `std::runtime_error`.
#pragma once

#include <syclcompat/device.hpp>

namespace syclcompat {

using kernel_functor = void (*)(sycl::queue &, const sycl::nd_range<3> &, unsigned int local_bytes,
                                void **arguments, void **extra);

struct kernel_function_info {
  int max_work_group_size = 0;
};

/// The current device's limit: an address does not tell which kernel it submits.
inline kernel_function_info get_kernel_function_info(const void * /*function*/) {
  return {get_current_device().get_max_work_group_size()};
}
inline void get_kernel_function_info(kernel_function_info *out, const void *function) {
  *out = get_kernel_function_info(function);
}

class kernel_library {
public:
  constexpr kernel_library(void *handle = nullptr) : m_handle(handle) {}
  operator void *() const { return m_handle; }

private:
  void *m_handle;
};

class kernel_function {
public:
  constexpr kernel_function(kernel_functor submit = nullptr) : m_submit(submit) {}
  operator void *() const { return reinterpret_cast<void *>(m_submit); }

  void operator()(sycl::queue &q, const sycl::nd_range<3> &extent, unsigned int local_bytes,
                  void **arguments, void **extra) const {
    if (!m_submit) throw std::runtime_error("syclcompat: this kernel_function is empty");
    m_submit(q, extent, local_bytes, arguments, extra);
  }

private:
  kernel_functor m_submit;
};

// Each load makes a copy with variables of its own.
SHEAF_EXPORT kernel_library load_kernel_library(const std::string &path);
SHEAF_EXPORT kernel_library load_kernel_library_mem(const char *image);
/// First waits for the queues of all of syclcompat's devices.
SHEAF_EXPORT void unload_kernel_library(const kernel_library &library);
SHEAF_EXPORT kernel_function get_kernel_function(const kernel_library &library,
                                                 const std::string &name);

inline void invoke_kernel_function(const kernel_function &function, sycl::queue &q,
                                   sycl::range<3> groups, sycl::range<3> group_size,
                                   unsigned int local_bytes, void **arguments, void **extra) {
  function(q, {groups * group_size, group_size}, local_bytes, arguments, extra);
}

} // namespace syclcompat
