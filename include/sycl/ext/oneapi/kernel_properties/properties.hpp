// sycl_ext_oneapi_kernel_properties: the kernel attributes as properties, and limits on groups.
#pragma once

#include <sycl/aspects.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/nd_range.hpp>

#include <array>
#include <cstdint>

#define SYCL_EXT_ONEAPI_KERNEL_PROPERTIES 1

// Only `sheaf++ -fsycl` knows the attributes, and only it compiles kernels.
#ifdef __SYCL_SINGLE_SOURCE__
#define SHEAF_DECLARES(...)                                                                        \
  [[sycl::__VA_ARGS__]] static void sheaf_declare() {}
#else
#define SHEAF_DECLARES(...)
#endif

namespace sycl::detail {

template <class Key, std::size_t... Sizes> struct sizes_property {
  static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 && ((Sizes > 0) && ...),
                "a work-group size is one to three positive numbers");
  using key_t = Key;
  constexpr std::size_t operator[](int dimension) const { return std::array{Sizes...}[dimension]; }
};

template <class Key, class T, T Size> struct size_property {
  static_assert(Size > 0, "the size must be positive");
  using key_t = Key;
  using value_t = T;
  static constexpr T value = Size;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

SHEAF_PROPERTY(work_group_size, std::size_t)
SHEAF_PROPERTY(work_group_size_hint, std::size_t)
SHEAF_PROPERTY(sub_group_size, std::uint32_t)
SHEAF_PROPERTY(device_has, aspect)
SHEAF_PROPERTY(max_work_group_size, std::size_t)
SHEAF_PROPERTY(max_linear_work_group_size, std::size_t)

template <std::size_t... Sizes>
struct property_value<work_group_size_key, std::integral_constant<std::size_t, Sizes>...>
    : sycl::detail::sizes_property<work_group_size_key, Sizes...> {
  SHEAF_DECLARES(reqd_work_group_size(Sizes...))
};

template <std::size_t... Sizes>
struct property_value<work_group_size_hint_key, std::integral_constant<std::size_t, Sizes>...>
    : sycl::detail::sizes_property<work_group_size_hint_key, Sizes...> {};

template <std::uint32_t Size>
struct property_value<sub_group_size_key, std::integral_constant<std::uint32_t, Size>>
    : sycl::detail::size_property<sub_group_size_key, std::uint32_t, Size> {
  SHEAF_DECLARES(reqd_sub_group_size(Size))
};

template <aspect... Aspects>
struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...> {
  using key_t = device_has_key;
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
  SHEAF_DECLARES(device_has(Aspects...))
};

template <std::size_t... Sizes>
struct property_value<max_work_group_size_key, std::integral_constant<std::size_t, Sizes>...>
    : sycl::detail::sizes_property<max_work_group_size_key, Sizes...> {
  template <int Dimensions>
  void sheaf_prepare(handler &, const nd_range<Dimensions> &extent) const {
    static_assert(sizeof...(Sizes) == Dimensions,
                  "max_work_group_size needs one number for each dimension of the launch");
    for (int d = 0; d < Dimensions; ++d)
      if (extent.get_local_range()[d] > (*this)[d])
        sycl::detail::throw_error(errc::nd_range,
                                  "the work-group exceeds the kernel's max_work_group_size");
  }
};

template <std::size_t Size>
struct property_value<max_linear_work_group_size_key, std::integral_constant<std::size_t, Size>>
    : sycl::detail::size_property<max_linear_work_group_size_key, std::size_t, Size> {
  template <int Dimensions>
  void sheaf_prepare(handler &, const nd_range<Dimensions> &extent) const {
    if (extent.get_local_range().size() > Size)
      sycl::detail::throw_error(errc::nd_range,
                                "the work-group exceeds the kernel's max_linear_work_group_size");
  }
};

} // namespace sycl::ext::oneapi::experimental

#undef SHEAF_DECLARES
