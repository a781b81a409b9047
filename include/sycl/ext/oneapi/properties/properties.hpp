// sycl_ext_oneapi_properties: lists whose type tells which properties they hold.
//
// A compile-time property is an empty `property_value`. A run-time property is its own key.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#define SYCL_EXT_ONEAPI_PROPERTIES 1

namespace sycl::detail {

/// Every key, in the order in which a list keeps them.
enum class property_key_id {
  work_group_size,
  work_group_size_hint,
  sub_group_size,
  device_has,
  max_work_group_size,
  max_linear_work_group_size,
  work_group_scratch_size,
  cache_config,
  device_image_scope,
  host_access,
  data_placement,
  contiguous_memory,
  full_group,
  alignment,
  use_root_sync,
  prefetch_hint,
  input_data_placement,
  output_data_placement,
  initial_threshold,
  maximum_size,
  zero_init,
  deterministic,
  initialize_to_identity,
  usm_kind,
  unaliased,
  read_hint,
  read_assertion,
  write_hint,
  grf_size,
  grf_size_automatic,
  event_mode
};

struct any_property_key {};
template <property_key_id Id> struct property_key : any_property_key {
  static constexpr property_key_id sheaf_id = Id;
};
template <class Self, property_key_id Id> struct run_time_property : property_key<Id> {
  using key_t = Self;
};

template <class Key, class... Parameters> struct property_parameters {};
template <class Key, class T, T Value>
struct property_parameters<Key, std::integral_constant<T, Value>> {
  using value_t = T;
  static constexpr T value = Value;
};

template <class... Values> struct property_values {};

template <class First, class... Values>
property_values<First, Values...> with_first(property_values<Values...>);

template <class New> property_values<New> inserted(property_values<>);
template <class New, class First, class... Rest> auto inserted(property_values<First, Rest...>) {
  static_assert(New::key_t::sheaf_id != First::key_t::sheaf_id, "a property is given twice");
  if constexpr (New::key_t::sheaf_id <= First::key_t::sheaf_id)
    return property_values<New, First, Rest...>();
  else
    return decltype(with_first<First>(inserted<New>(property_values<Rest...>())))();
}

template <class... Values> struct sorted_properties {
  using type = property_values<>;
};
template <class First, class... Rest> struct sorted_properties<First, Rest...> {
  using type = decltype(inserted<First>(typename sorted_properties<Rest...>::type()));
};

/// The first of the values whose key is `Key`.
template <class Key, class First, class... Rest>
constexpr auto with_key(const First &first, const Rest &...rest) {
  if constexpr (std::is_same_v<typename First::key_t, Key>)
    return first;
  else
    return detail::with_key<Key>(rest...);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Key, class... Parameters>
struct property_value : sycl::detail::property_parameters<Key, Parameters...> {
  using key_t = Key;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Declares a compile-time property that is there or not.
#define SHEAF_FLAG_PROPERTY(name)                                                                  \
  struct name##_key : sycl::detail::property_key<sycl::detail::property_key_id::name> {            \
    using value_t = property_value<name##_key>;                                                    \
  };                                                                                               \
  inline constexpr name##_key::value_t name{};
/// Declares a compile-time property whose parameters are values of `T`.
#define SHEAF_PROPERTY(name, T)                                                                    \
  struct name##_key : sycl::detail::property_key<sycl::detail::property_key_id::name> {            \
    template <T... Values>                                                                         \
    using value_t = property_value<name##_key, std::integral_constant<T, Values>...>;              \
  };                                                                                               \
  template <T... Values> inline constexpr name##_key::value_t<Values...> name{};
/// Declares a run-time property that holds one `value`.
#define SHEAF_VALUE_PROPERTY(name, T)                                                              \
  struct name : sycl::detail::run_time_property<name, sycl::detail::property_key_id::name> {       \
    constexpr name(T given) : value(given) {}                                                      \
    friend constexpr bool operator==(name a, name b) { return a.value == b.value; }                \
    friend constexpr bool operator!=(name a, name b) { return a.value != b.value; }                \
    T value;                                                                                       \
  };                                                                                               \
  using name##_key = name;
// NOLINTEND(bugprone-macro-parentheses)

template <class T> struct is_property_key : std::is_base_of<sycl::detail::any_property_key, T> {};
template <class T> inline constexpr bool is_property_key_v = is_property_key<T>::value;
template <class T, class = void> struct is_property_value : std::false_type {};
template <class T>
struct is_property_value<T, std::void_t<typename T::key_t>> : is_property_key<typename T::key_t> {};
template <class T> inline constexpr bool is_property_value_v = is_property_value<T>::value;

template <class Key, class... A, class... B>
constexpr bool operator==(property_value<Key, A...> a, property_value<Key, B...> b) {
  return std::is_same_v<decltype(a), decltype(b)>;
}
template <class Key, class... A, class... B>
constexpr bool operator!=(property_value<Key, A...> a, property_value<Key, B...> b) {
  return !(a == b);
}

template <class Values> class properties;

template <class... Values>
class properties<sycl::detail::property_values<Values...>> : private Values... {
  template <class Key>
  using value_for = decltype(sycl::detail::with_key<Key>(std::declval<Values>()...));

  template <class Value, class... Given> static constexpr Value from(const Given &...given) {
    if constexpr (std::is_empty_v<Value>)
      return {};
    else
      return sycl::detail::with_key<Value>(given...);
  }
  template <class Value> static constexpr bool holds = (std::is_same_v<Value, Values> || ...);

public:
  /// In any order. Compile-time properties may be left out.
  template <class... Given, std::enable_if_t<(holds<Given> && ...), int> = 0>
  constexpr properties([[maybe_unused]] Given... given) : Values(from<Values>(given...))... {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<typename Values::key_t, Key> || ...);
  }
  template <class Key, std::enable_if_t<std::is_empty_v<Key>, int> = 0>
  static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list does not hold this property");
    return value_for<Key>();
  }
  template <class Key, std::enable_if_t<!std::is_empty_v<Key>, int> = 0>
  constexpr Key get_property() const {
    static_assert(has_property<Key>(), "the list does not hold this property");
    return static_cast<const Key &>(*this);
  }
};

template <class... Values, std::enable_if_t<(is_property_value_v<Values> && ...), int> = 0>
properties(Values...) -> properties<typename sycl::detail::sorted_properties<Values...>::type>;

using empty_properties_t = properties<sycl::detail::property_values<>>;

template <class T> struct is_property_list : std::false_type {};
template <class Values> struct is_property_list<properties<Values>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

/// A kernel has the properties that its member `get(properties_tag) const` returns.
struct properties_tag {};

} // namespace sycl::ext::oneapi::experimental
