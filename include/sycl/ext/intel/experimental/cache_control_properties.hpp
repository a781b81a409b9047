// sycl_ext_intel_cache_controls: hints on an `annotated_ptr`, which no target acts on.
#pragma once

#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>
#include <sycl/ext/oneapi/experimental/prefetch.hpp>

#define SYCL_EXT_INTEL_CACHE_CONTROLS 1

namespace sycl::ext::intel::experimental {

enum class cache_mode {
  uncached,
  cached,
  streaming,
  invalidate,
  constant,
  write_through,
  write_back
};
using oneapi::experimental::cache_level;
template <cache_mode Mode, cache_level... Levels> struct cache_control {};

#define SHEAF_CACHE_PROPERTY(name)                                                                 \
  struct name##_key : sycl::detail::property_key<sycl::detail::property_key_id::name> {            \
    template <class... Controls>                                                                   \
    using value_t = oneapi::experimental::property_value<name##_key, Controls...>;                 \
  };                                                                                               \
  template <class... Controls> inline constexpr name##_key::value_t<Controls...> name{};
// NOLINTBEGIN(bugprone-macro-parentheses)
SHEAF_CACHE_PROPERTY(read_hint)
SHEAF_CACHE_PROPERTY(read_assertion)
SHEAF_CACHE_PROPERTY(write_hint)
// NOLINTEND(bugprone-macro-parentheses)
#undef SHEAF_CACHE_PROPERTY

} // namespace sycl::ext::intel::experimental
