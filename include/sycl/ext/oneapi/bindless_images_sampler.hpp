// How a sampled bindless image is read.
#pragma once

#include <sycl/image_enums.hpp>

namespace sycl::ext::oneapi::experimental {

enum class cubemap_filtering_mode : unsigned { disjointed, seamless };

struct bindless_image_sampler {
  /// One mode for all axes, or an array with one for each.
  struct addressing_argument {
    addressing_argument(addressing_mode all) : x(all), y(all), z(all) {}
    addressing_argument(const addressing_mode *each) : x(each[0]), y(each[1]), z(each[2]) {}
    addressing_mode x, y, z;
  };

  bindless_image_sampler() = default;
  bindless_image_sampler(addressing_argument modes, coordinate_normalization_mode coordinates,
                         filtering_mode filter,
                         cubemap_filtering_mode between_faces = cubemap_filtering_mode::disjointed)
      : addressing{modes.x, modes.y, modes.z}, coordinate(coordinates), filtering(filter),
        cubemap_filtering(between_faces) {}
  bindless_image_sampler(addressing_argument modes, coordinate_normalization_mode coordinates,
                         filtering_mode filter, filtering_mode between_levels, float min_level,
                         float max_level, float anisotropy)
      : addressing{modes.x, modes.y, modes.z}, coordinate(coordinates), filtering(filter),
        mipmap_filtering(between_levels), min_mipmap_level_clamp(min_level),
        max_mipmap_level_clamp(max_level), max_anisotropy(anisotropy) {}

  addressing_mode addressing[3] = {};
  coordinate_normalization_mode coordinate = coordinate_normalization_mode::unnormalized;
  filtering_mode filtering = filtering_mode::nearest;
  filtering_mode mipmap_filtering = filtering_mode::nearest;
  cubemap_filtering_mode cubemap_filtering = cubemap_filtering_mode::disjointed;
  float min_mipmap_level_clamp = 0;
  float max_mipmap_level_clamp = 0;
  float max_anisotropy = 0;
};

} // namespace sycl::ext::oneapi::experimental
