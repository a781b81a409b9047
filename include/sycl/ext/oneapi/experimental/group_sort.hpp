// sycl_ext_oneapi_group_sort. Each function takes a group and a sorter, or else a group with its
// scratch memory, and then uses a default sorter.
#pragma once

#include <sycl/ext/oneapi/experimental/group_helpers_sorters.hpp>

#define SYCL_EXT_ONEAPI_GROUP_SORT 2

namespace sycl::detail {

template <class T> inline constexpr bool is_span = false;
template <class T, std::size_t N> inline constexpr bool is_span<span<T, N>> = true;

/// Keeps the forms for one element from those for spans.
template <class T> using unless_span = std::enable_if_t<!is_span<T>, int>;
template <class Properties, class Compare = void>
using if_sort_properties =
    std::enable_if_t<ext::oneapi::experimental::is_property_list_v<Properties> &&
                         !ext::oneapi::experimental::is_property_list_v<Compare>,
                     int>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, class Iterator, class Sorter>
sycl::detail::if_group<Group, void> joint_sort(Group g, Iterator first, Iterator last,
                                               Sorter sorter) {
  sorter(g, first, last);
}
template <class Helper, class Iterator, class Compare = std::less<>,
          sycl::detail::if_group_helper<Helper> = 0>
void joint_sort(Helper helper, Iterator first, Iterator last, Compare less = {}) {
  sycl::detail::sort_range(helper.get_group(), first, last, helper.get_memory().data(), less);
}

template <class Group, class T, class Sorter, sycl::detail::unless_span<T> = 0>
sycl::detail::if_group<Group, T> sort_over_group(Group g, T key, Sorter sorter) {
  return sorter(g, key);
}
template <class Group, class T, std::size_t N, class Sorter, class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> sort_over_group(Group g, span<T, N> keys, Sorter sorter,
                                                    Properties given = {}) {
  sorter(g, keys, given);
}
template <class Helper, class T, class Compare = std::less<>,
          sycl::detail::if_group_helper<Helper> = 0, sycl::detail::unless_span<T> = 0>
T sort_over_group(Helper helper, T key, Compare less = {}) {
  return default_sorters::group_sorter<T, Compare>(helper.get_memory(), less)(helper.get_group(),
                                                                              key);
}
template <class Helper, class T, std::size_t N, class Compare,
          class Properties = empty_properties_t, sycl::detail::if_group_helper<Helper> = 0,
          sycl::detail::if_sort_properties<Properties, Compare> = 0>
void sort_over_group(Helper helper, span<T, N> keys, Compare less, Properties = {}) {
  sycl::detail::sort_elements<N, Properties>(helper.get_group(), helper.get_memory().data(), less,
                                             keys.data());
}
template <class Helper, class T, std::size_t N, class Properties = empty_properties_t,
          sycl::detail::if_group_helper<Helper> = 0,
          sycl::detail::if_sort_properties<Properties> = 0>
void sort_over_group(Helper helper, span<T, N> keys, Properties given = {}) {
  experimental::sort_over_group(helper, keys, std::less<>(), given);
}

template <class Group, class Key, class Value, class Sorter, sycl::detail::unless_span<Key> = 0>
sycl::detail::if_group<Group, std::tuple<Key, Value>>
sort_key_value_over_group(Group g, Key key, Value value, Sorter sorter) {
  return sorter(g, key, value);
}
template <class Group, class Key, class Value, std::size_t N, class Sorter,
          class Properties = empty_properties_t>
sycl::detail::if_group<Group, void> sort_key_value_over_group(Group g, span<Key, N> keys,
                                                              span<Value, N> values, Sorter sorter,
                                                              Properties given = {}) {
  sorter(g, keys, values, given);
}
template <class Helper, class Key, class Value, class Compare = std::less<>,
          sycl::detail::if_group_helper<Helper> = 0, sycl::detail::unless_span<Key> = 0>
std::tuple<Key, Value> sort_key_value_over_group(Helper helper, Key key, Value value,
                                                 Compare less = {}) {
  return default_sorters::group_key_value_sorter<Key, Value, Compare>(helper.get_memory(), less)(
      helper.get_group(), key, value);
}
template <class Helper, class Key, class Value, std::size_t N, class Compare,
          class Properties = empty_properties_t, sycl::detail::if_group_helper<Helper> = 0,
          sycl::detail::if_sort_properties<Properties, Compare> = 0>
void sort_key_value_over_group(Helper helper, span<Key, N> keys, span<Value, N> values,
                               Compare less, Properties = {}) {
  sycl::detail::sort_elements<N, Properties>(helper.get_group(), helper.get_memory().data(), less,
                                             keys.data(), values.data());
}
template <class Helper, class Key, class Value, std::size_t N,
          class Properties = empty_properties_t, sycl::detail::if_group_helper<Helper> = 0,
          sycl::detail::if_sort_properties<Properties> = 0>
void sort_key_value_over_group(Helper helper, span<Key, N> keys, span<Value, N> values,
                               Properties given = {}) {
  experimental::sort_key_value_over_group(helper, keys, values, std::less<>(), given);
}

} // namespace sycl::ext::oneapi::experimental
