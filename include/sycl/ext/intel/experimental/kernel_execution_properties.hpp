// sycl_ext_intel_cache_config: a hint, which none of Sheaf's back ends acts on.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

#include <cstdint>

#define SYCL_EXT_INTEL_CACHE_CONFIG 1

namespace sycl::ext::intel::experimental {

enum class cache_config_enum : std::uint16_t { large_slm, large_data };
inline constexpr cache_config_enum large_slm = cache_config_enum::large_slm;
inline constexpr cache_config_enum large_data = cache_config_enum::large_data;

SHEAF_VALUE_PROPERTY(cache_config, cache_config_enum)

} // namespace sycl::ext::intel::experimental
