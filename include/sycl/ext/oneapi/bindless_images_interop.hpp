// Memory and semaphores of other APIs. No device imports them: programs that ask the aspects first
// still build, and every call throws errc::feature_not_supported.
#pragma once

#include <sycl/ext/oneapi/bindless_images_memory.hpp>

namespace sycl::detail {
[[noreturn]] SHEAF_EXPORT void refuse_external_resource();
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

enum class external_mem_handle_type {
  opaque_fd,
  win32_nt_handle,
  win32_nt_dx12_resource,
  dma_buf,
  win32_nt_dx11_resource
};
enum class external_semaphore_handle_type {
  opaque_fd,
  win32_nt_handle,
  win32_nt_dx12_fence,
  timeline_fd,
  timeline_win32_nt_handle
};

struct external_mem {
  using raw_handle_type = void *;
  raw_handle_type raw_handle;
};
struct external_semaphore {
  using raw_handle_type = void *;
  raw_handle_type raw_handle;
  external_semaphore_handle_type handle_type;
};

struct resource_fd {
  int file_descriptor;
};
struct resource_win32_handle {
  void *handle;
};
struct resource_win32_name {
  const void *name;
};

template <class Resource> struct external_mem_descriptor {
  Resource external_resource;
  external_mem_handle_type handle_type;
  std::size_t size_in_bytes;
};
template <class Resource> struct external_semaphore_descriptor {
  Resource external_resource;
  external_semaphore_handle_type handle_type;
};

inline bool supports_importing_handle_type(external_mem_handle_type, const device &) {
  return false;
}

// `Where` is a queue, or a device and a context.
template <class Resource, class... Where>
external_mem import_external_memory(external_mem_descriptor<Resource>, const Where &...) {
  sycl::detail::refuse_external_resource();
}
template <class Resource, class... Where>
external_semaphore import_external_semaphore(external_semaphore_descriptor<Resource>,
                                             const Where &...) {
  sycl::detail::refuse_external_resource();
}

#define SHEAF_REFUSED(Result, name, ...)                                                           \
  template <class... Where> Result name(__VA_ARGS__, const Where &...) {                           \
    sycl::detail::refuse_external_resource();                                                      \
  }
SHEAF_REFUSED(image_mem_handle, map_external_image_memory, external_mem, const image_descriptor &)
SHEAF_REFUSED(void *, map_external_linear_memory, external_mem, std::uint64_t, std::uint64_t)
SHEAF_REFUSED(void, unmap_external_image_memory, image_mem_handle, image_type)
SHEAF_REFUSED(void, unmap_external_linear_memory, void *)
SHEAF_REFUSED(void, release_external_memory, external_mem)
SHEAF_REFUSED(void, release_external_semaphore, external_semaphore)
#undef SHEAF_REFUSED

} // namespace sycl::ext::oneapi::experimental
