// What `annotated_ptr` and `annotated_arg` share. Their properties change no code.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/kernel_properties.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>

#define SYCL_EXT_ONEAPI_KERNEL_ARG_PROPERTIES 1

namespace sycl::ext::oneapi::experimental {

SHEAF_FLAG_PROPERTY(unaliased)
SHEAF_PROPERTY(usm_kind, usm::alloc)
inline constexpr usm_kind_key::value_t<usm::alloc::device> usm_kind_device{};
inline constexpr usm_kind_key::value_t<usm::alloc::host> usm_kind_host{};
inline constexpr usm_kind_key::value_t<usm::alloc::shared> usm_kind_shared{};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// The list with the properties of `More` too, each of which is a property or a list.
template <class List, class... More> struct merged_properties {
  using type = List;
};
template <class... Values, class First, class... Rest>
struct merged_properties<property_set<Values...>, First, Rest...> {
  using with_first = typename std::conditional_t<(std::is_same_v<First, Values> || ...),
                                                 sorted_properties<Values...>,
                                                 sorted_properties<First, Values...>>::type;
  using type =
      typename merged_properties<ext::oneapi::experimental::properties<with_first>, Rest...>::type;
};
template <class... Values, class... Others, class... Rest>
struct merged_properties<property_set<Values...>, property_set<Others...>, Rest...>
    : merged_properties<property_set<Values...>, Others..., Rest...> {};
template <class... Parts> using merged = typename merged_properties<property_set<>, Parts...>::type;

template <class Properties> struct annotations {
  static_assert(is_property_list_v<Properties>, "annotations must be a list of properties");

  template <class Key> static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <class Key> static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

protected:
  template <class... Given> static constexpr void check_given() {
    static_assert(std::is_same_v<merged<Properties, Given...>, Properties>,
                  "the type must have every property that its constructor is given");
  }
};

} // namespace sycl::detail
