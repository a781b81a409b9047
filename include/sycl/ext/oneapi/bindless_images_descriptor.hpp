// The size and format of a bindless image.
#pragma once

#include <sycl/detail/library.hpp>
#include <sycl/image_enums.hpp>
#include <sycl/range.hpp>

namespace sycl::ext::oneapi::experimental {

enum class image_type : unsigned { standard, mipmap, array, cubemap, gather };

struct SHEAF_EXPORT image_descriptor {
  /// In texels. The axes that an image lacks are zero.
  std::size_t width = 0, height = 0, depth = 0;
  unsigned num_channels = 4;
  image_channel_type channel_type = image_channel_type::fp32;
  image_type type = image_type::standard;
  unsigned num_levels = 1;
  unsigned array_size = 1;

  image_descriptor() = default;
  image_descriptor(range<1> size, unsigned channels, image_channel_type channel_type,
                   image_type type = image_type::standard, unsigned levels = 1,
                   unsigned layers = 1);
  image_descriptor(range<2> size, unsigned channels, image_channel_type channel_type,
                   image_type type = image_type::standard, unsigned levels = 1,
                   unsigned layers = 1);
  image_descriptor(range<3> size, unsigned channels, image_channel_type channel_type,
                   image_type type = image_type::standard, unsigned levels = 1,
                   unsigned layers = 1);

  image_descriptor get_mip_level_desc(unsigned level) const;
  /// Throws errc::invalid if the members contradict each other.
  void verify() const;
};

} // namespace sycl::ext::oneapi::experimental
