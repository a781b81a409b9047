// sycl_ext_intel_grf_size: how many registers each thread of an Intel GPU gives a kernel. Other
// devices, and GPUs with only one size, ignore it.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

#define SYCL_EXT_INTEL_GRF_SIZE 1

namespace sycl::ext::intel::experimental {

using oneapi::experimental::property_value;
SHEAF_PROPERTY(grf_size, unsigned)

struct grf_size_automatic_key
    : sycl::detail::property_key<sycl::detail::property_key_id::grf_size_automatic> {
  using value_t = property_value<grf_size_automatic_key>;
};

} // namespace sycl::ext::intel::experimental

namespace sycl::ext::oneapi::experimental {

template <unsigned Size>
struct property_value<intel::experimental::grf_size_key, std::integral_constant<unsigned, Size>> {
  static_assert(Size == 128 || Size == 256, "grf_size is 128 or 256");
  using key_t = intel::experimental::grf_size_key;
  using value_t = unsigned;
  static constexpr unsigned value = Size;
#ifdef __SYCL_SINGLE_SOURCE__
  [[sycl::sheaf_grf_size(Size)]] static void sheaf_declare() {}
#endif
};

template <> struct property_value<intel::experimental::grf_size_automatic_key> {
  using key_t = intel::experimental::grf_size_automatic_key;
#ifdef __SYCL_SINGLE_SOURCE__
  [[sycl::sheaf_grf_size(1)]] static void sheaf_declare() {}
#endif
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::ext::intel::experimental {

inline constexpr grf_size_automatic_key::value_t grf_size_automatic{};

} // namespace sycl::ext::intel::experimental
