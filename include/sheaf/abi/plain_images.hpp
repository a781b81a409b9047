// SYCL 2020's images: rows of texels in a buffer's memory, described by the accessor itself.
//
// The device library defines these functions for kernels, and libsheaf has the same code for the
// host. Each of the four `channels` is a float's bits or an integer, in the order r, g, b, a.
#pragma once

#include <sheaf/abi/image_handle.hpp>

namespace sheaf::abi {

struct plain_image {
  software_level texels;
  texel_format format;
  image_sampler sampler;
  bool has_blue_first;
};

} // namespace sheaf::abi

#pragma GCC visibility push(default)
extern "C" {

void sheaf_plain_image_fetch(const sheaf::abi::plain_image *, const std::int32_t *texel,
                             std::uint32_t *channels) noexcept;
void sheaf_plain_image_sample(const sheaf::abi::plain_image *, sheaf::abi::image_geometry,
                              const float *point, std::uint32_t *channels) noexcept;
void sheaf_plain_image_store(const sheaf::abi::plain_image *, const std::int32_t *texel,
                             const std::uint32_t *channels) noexcept;

} // extern "C"
#pragma GCC visibility pop
