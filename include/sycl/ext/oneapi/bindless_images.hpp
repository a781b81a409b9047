// sycl_ext_oneapi_bindless_images. docs/images.md says what the specification leaves open.
#pragma once

#include <sycl/ext/oneapi/bindless_images_access.hpp>
#include <sycl/ext/oneapi/bindless_images_interop.hpp>
#include <sycl/ext/oneapi/bindless_images_memory.hpp>
#include <sycl/ext/oneapi/bindless_images_sampler.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_BINDLESS_IMAGES 6

namespace sycl::ext::oneapi::experimental {

SHEAF_EXPORT unsampled_image_handle create_image(image_mem_handle, const image_descriptor &,
                                                 const device &, const context &);
SHEAF_EXPORT unsampled_image_handle create_image(image_mem_handle, const image_descriptor &,
                                                 const queue &);
SHEAF_EXPORT sampled_image_handle create_image(image_mem_handle, const bindless_image_sampler &,
                                               const image_descriptor &, const device &,
                                               const context &);
SHEAF_EXPORT sampled_image_handle create_image(image_mem_handle, const bindless_image_sampler &,
                                               const image_descriptor &, const queue &);

SHEAF_EXPORT unsampled_image_handle create_image(const image_mem &, const image_descriptor &,
                                                 const device &, const context &);
SHEAF_EXPORT unsampled_image_handle create_image(const image_mem &, const image_descriptor &,
                                                 const queue &);
SHEAF_EXPORT sampled_image_handle create_image(const image_mem &, const bindless_image_sampler &,
                                               const image_descriptor &, const device &,
                                               const context &);
SHEAF_EXPORT sampled_image_handle create_image(const image_mem &, const bindless_image_sampler &,
                                               const image_descriptor &, const queue &);

SHEAF_EXPORT sampled_image_handle create_image(const void *usm, std::size_t pitch_bytes,
                                               const bindless_image_sampler &,
                                               const image_descriptor &, const device &,
                                               const context &);
SHEAF_EXPORT sampled_image_handle create_image(const void *usm, std::size_t pitch_bytes,
                                               const bindless_image_sampler &,
                                               const image_descriptor &, const queue &);

SHEAF_EXPORT void destroy_image_handle(unsampled_image_handle &, const device &, const context &);
SHEAF_EXPORT void destroy_image_handle(unsampled_image_handle &, const queue &);
SHEAF_EXPORT void destroy_image_handle(sampled_image_handle &, const device &, const context &);
SHEAF_EXPORT void destroy_image_handle(sampled_image_handle &, const queue &);

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {
SHEAF_EXPORT bool supports_image_handle(const ext::oneapi::experimental::image_descriptor &,
                                        ext::oneapi::experimental::image_memory_handle_type,
                                        bool sampled, const device &);
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Handle>
bool is_image_handle_supported(const image_descriptor &descriptor, image_memory_handle_type memory,
                               const device &where, const context &) {
  constexpr bool sampled = std::is_same_v<Handle, sampled_image_handle>;
  static_assert(sampled || std::is_same_v<Handle, unsampled_image_handle>);
  return sycl::detail::supports_image_handle(descriptor, memory, sampled, where);
}
template <class Handle>
bool is_image_handle_supported(const image_descriptor &descriptor, image_memory_handle_type memory,
                               const queue &where) {
  return is_image_handle_supported<Handle>(descriptor, memory, where.get_device(),
                                           where.get_context());
}

} // namespace sycl::ext::oneapi::experimental
