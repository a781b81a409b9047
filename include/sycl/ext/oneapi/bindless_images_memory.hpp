// Memory for bindless images: opaque, or pitched USM.
#pragma once

#include <sycl/context.hpp>
#include <sycl/ext/oneapi/bindless_images_descriptor.hpp>

namespace sycl::detail {
class image_mem_impl;
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

namespace info::device {
#define SHEAF_INFO(name, type)                                                                     \
  struct SHEAF_EXPORT name {                                                                       \
    using return_type = type;                                                                      \
  };
SHEAF_INFO(image_row_pitch_align, std::uint32_t)
SHEAF_INFO(max_image_linear_row_pitch, std::size_t)
SHEAF_INFO(max_image_linear_width, std::size_t)
SHEAF_INFO(max_image_linear_height, std::size_t)
SHEAF_INFO(mipmap_max_anisotropy, float)
#undef SHEAF_INFO
} // namespace info::device

struct image_mem_handle {
  using raw_handle_type = std::uintptr_t;
  raw_handle_type raw_handle;
};

class SHEAF_EXPORT image_mem : public sycl::detail::compared_by_impl<image_mem> {
public:
  image_mem() = default;
  image_mem(const image_descriptor &, const device &, const context &);
  image_mem(const image_descriptor &, const queue &);

  image_mem_handle get_handle() const;
  const image_descriptor &get_descriptor() const;
  device get_device() const;
  context get_context() const;

  range<3> get_range() const;
  image_channel_type get_channel_type() const;
  image_channel_order get_channel_order() const;
  unsigned get_num_channels() const;
  image_type get_type() const;
  image_mem_handle get_mip_level_mem_handle(unsigned level) const;

private:
  friend sycl::detail::impl_access;
  const sycl::detail::image_mem_impl &contents() const;

  std::shared_ptr<sycl::detail::image_mem_impl> m_impl;
};

enum class image_memory_handle_type : unsigned { usm_pointer, opaque_handle };

SHEAF_EXPORT image_mem_handle alloc_image_mem(const image_descriptor &, const device &,
                                              const context &);
SHEAF_EXPORT image_mem_handle alloc_image_mem(const image_descriptor &, const queue &);
SHEAF_EXPORT void free_image_mem(image_mem_handle, image_type, const device &, const context &);
SHEAF_EXPORT void free_image_mem(image_mem_handle, image_type, const queue &);

SHEAF_EXPORT image_mem_handle get_mip_level_mem_handle(image_mem_handle, unsigned level,
                                                       const device &, const context &);
SHEAF_EXPORT image_mem_handle get_mip_level_mem_handle(image_mem_handle, unsigned level,
                                                       const queue &);
SHEAF_EXPORT range<3> get_image_range(image_mem_handle, const device &, const context &);
SHEAF_EXPORT range<3> get_image_range(image_mem_handle, const queue &);
SHEAF_EXPORT image_channel_type get_image_channel_type(image_mem_handle, const device &,
                                                       const context &);
SHEAF_EXPORT image_channel_type get_image_channel_type(image_mem_handle, const queue &);
SHEAF_EXPORT unsigned get_image_num_channels(image_mem_handle, const device &, const context &);
SHEAF_EXPORT unsigned get_image_num_channels(image_mem_handle, const queue &);

SHEAF_EXPORT void *pitched_alloc_device(std::size_t *pitch_bytes, std::size_t width_bytes,
                                        std::size_t height, unsigned element_bytes, const device &,
                                        const context &);
SHEAF_EXPORT void *pitched_alloc_device(std::size_t *pitch_bytes, std::size_t width_bytes,
                                        std::size_t height, unsigned element_bytes, const queue &);
SHEAF_EXPORT void *pitched_alloc_device(std::size_t *pitch_bytes, const image_descriptor &,
                                        const device &, const context &);
SHEAF_EXPORT void *pitched_alloc_device(std::size_t *pitch_bytes, const image_descriptor &,
                                        const queue &);

SHEAF_EXPORT std::vector<image_memory_handle_type>
get_image_memory_support(const image_descriptor &, const device &, const context &);
SHEAF_EXPORT std::vector<image_memory_handle_type>
get_image_memory_support(const image_descriptor &, const queue &);

} // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::image_mem>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::image_mem> {};
