#pragma once

#include <type_traits>

namespace sycl {

enum class aspect {
#define __SYCL_ASPECT(name, id) name = (id),
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  ext_oneapi_tangle = ext_oneapi_tangle_group
};

// A binary may meet any device, so only what no back end has can be ruled out when it is compiled.
template <aspect Aspect>
struct any_device_has
    : std::bool_constant<Aspect != aspect::custom && Aspect != aspect::emulated &&
                         Aspect != aspect::ext_oneapi_is_composite &&
                         Aspect != aspect::ext_oneapi_is_component &&
                         Aspect != aspect::ext_oneapi_cubemap &&
                         Aspect != aspect::ext_oneapi_cubemap_seamless_filtering &&
                         Aspect != aspect::ext_oneapi_external_memory_import &&
                         Aspect != aspect::ext_oneapi_external_semaphore_import> {};
template <aspect> struct all_devices_have : std::false_type {};
template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
