// sycl_ext_intel_cache_config: a hint, which none of Sheaf's back ends acts on.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

#include <cstdint>

namespace sycl::ext::intel::experimental {

enum class cache_config_enum : std::uint16_t { large_slm, large_data };
inline constexpr cache_config_enum large_slm = cache_config_enum::large_slm;
inline constexpr cache_config_enum large_data = cache_config_enum::large_data;

struct cache_config
    : sycl::detail::run_time_property<cache_config, sycl::detail::property_key_id::cache_config> {
  constexpr cache_config(cache_config_enum preference) : value(preference) {}

  friend constexpr bool operator==(cache_config a, cache_config b) { return a.value == b.value; }
  friend constexpr bool operator!=(cache_config a, cache_config b) { return !(a == b); }

  cache_config_enum value;
};
using cache_config_key = cache_config;

} // namespace sycl::ext::intel::experimental
