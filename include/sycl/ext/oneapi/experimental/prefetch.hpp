// sycl_ext_oneapi_prefetch: a kernel asks for memory that it will soon read. Only CPUs listen.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group_functions.hpp>

#define SYCL_EXT_ONEAPI_PREFETCH 1

namespace sycl::ext::oneapi::experimental {

enum class cache_level { L1, L2, L3, L4 };
struct nontemporal;

struct prefetch_hint_key
    : sycl::detail::property_key<sycl::detail::property_key_id::prefetch_hint> {
  template <cache_level Level, class Hint>
  using value_t =
      property_value<prefetch_hint_key, std::integral_constant<cache_level, Level>, Hint>;
};
template <cache_level Level, class Hint>
inline constexpr prefetch_hint_key::value_t<Level, Hint> prefetch_hint{};

#define SHEAF_PREFETCH_HINTS(level)                                                                \
  inline constexpr prefetch_hint_key::value_t<cache_level::level, void> prefetch_hint_##level{};   \
  inline constexpr prefetch_hint_key::value_t<cache_level::level, nontemporal>                     \
      prefetch_hint_##level##_nt{};
SHEAF_PREFETCH_HINTS(L1)
SHEAF_PREFETCH_HINTS(L2)
SHEAF_PREFETCH_HINTS(L3)
SHEAF_PREFETCH_HINTS(L4)
#undef SHEAF_PREFETCH_HINTS

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// In the terms of `__builtin_prefetch`, where 3 is the nearest cache and 0 is for data used once.
template <class Key, class Level, class Hint>
constexpr int locality_of(ext::oneapi::experimental::property_value<Key, Level, Hint>) {
  constexpr int level = static_cast<int>(Level::value);
  return !std::is_void_v<Hint> ? 0 : level < 2 ? 3 - level : 1;
}
template <class Properties> constexpr int locality_in() {
  using key = ext::oneapi::experimental::prefetch_hint_key;
  if constexpr (Properties::template has_property<key>())
    return detail::locality_of(Properties::template get_property<key>());
  else
    return 3;
}

/// Of the elements' cache lines, takes number `own` and then every `step`th.
template <class Properties, class T>
void prefetch_lines(const T *first, std::size_t count, std::size_t own, std::size_t step) {
  constexpr std::size_t line_bytes = 64;
  constexpr int locality = locality_in<Properties>();
  const std::size_t bytes = count * sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
  for (std::size_t at = own * line_bytes; at < bytes; at += step * line_bytes)
    __builtin_prefetch(reinterpret_cast<const char *>(first) + at, 0, locality);
}

template <class T> const T *start_of(const T *pointer) { return pointer; }
template <class T, access::address_space Space, access::decorated Form>
const T *start_of(multi_ptr<T, Space, Form> pointer) {
  return pointer.get();
}

template <class Properties, class Group = sub_group>
using if_prefetch = std::enable_if_t<ext::oneapi::experimental::is_property_list_v<Properties> &&
                                     is_group_v<Group>>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// `function` takes a pointer or an accessor with an index, and may take a count of elements.
#define SHEAF_UNPACK(...) __VA_ARGS__
#define SHEAF_PREFETCH_FORMS(function, types, lead, check, own, step)                              \
  template <SHEAF_UNPACK types class Pointer, class P = empty_properties_t,                        \
            class = decltype(sycl::detail::start_of(std::declval<Pointer>()))>                     \
  SHEAF_UNPACK check function(SHEAF_UNPACK lead Pointer first, std::size_t count, P = {}) {        \
    sycl::detail::prefetch_lines<P>(sycl::detail::start_of(first), count, own, step);              \
  }                                                                                                \
  template <SHEAF_UNPACK types class Pointer, class P = empty_properties_t,                        \
            class = decltype(sycl::detail::start_of(std::declval<Pointer>()))>                     \
  SHEAF_UNPACK check function(SHEAF_UNPACK lead Pointer first, P = {}) {                           \
    sycl::detail::prefetch_lines<P>(sycl::detail::start_of(first), 1, own, step);                  \
  }                                                                                                \
  template <SHEAF_UNPACK types class T, int D, access_mode Mode, access::placeholder H,            \
            class P = empty_properties_t>                                                          \
  SHEAF_UNPACK check function(SHEAF_UNPACK lead accessor<T, D, Mode, target::device, H> source,    \
                              std::common_type_t<id<D>> index, std::size_t count, P = {}) {        \
    sycl::detail::prefetch_lines<P>(std::addressof(source[index]), count, own, step);              \
  }                                                                                                \
  template <SHEAF_UNPACK types class T, int D, access_mode Mode, access::placeholder H,            \
            class P = empty_properties_t>                                                          \
  SHEAF_UNPACK check function(SHEAF_UNPACK lead accessor<T, D, Mode, target::device, H> source,    \
                              std::common_type_t<id<D>> index, P = {}) {                           \
    sycl::detail::prefetch_lines<P>(std::addressof(source[index]), 1, own, step);                  \
  }
SHEAF_PREFETCH_FORMS(prefetch, (), (), (sycl::detail::if_prefetch<P>), 0, 1)
SHEAF_PREFETCH_FORMS(joint_prefetch, (class Group, ), (Group g, ),
                     (sycl::detail::if_prefetch<P, Group>), g.get_local_linear_id(),
                     g.get_local_linear_range())
#undef SHEAF_PREFETCH_FORMS
#undef SHEAF_UNPACK

} // namespace sycl::ext::oneapi::experimental
