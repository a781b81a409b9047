#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::oneapi::experimental {

SHEAF_VALUE_PROPERTY(initial_threshold, std::size_t)
SHEAF_VALUE_PROPERTY(maximum_size, std::size_t)

struct zero_init
    : sycl::detail::run_time_property<zero_init, sycl::detail::property_key_id::zero_init> {
  friend constexpr bool operator==(zero_init, zero_init) { return true; }
  friend constexpr bool operator!=(zero_init, zero_init) { return false; }
};
using zero_init_key = zero_init;

} // namespace sycl::ext::oneapi::experimental
