// The sorters of sycl_ext_oneapi_group_sort. All are stable, and all merge: a radix sorter differs
// only in comparing keys by the bits that its mask selects.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/group_merge_sort.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/span.hpp>

#include <algorithm>
#include <bitset>
#include <functional>
#include <tuple>

namespace sycl::ext::oneapi::experimental {

enum class group_algorithm_data_placement : std::uint8_t { blocked, striped };
SHEAF_PROPERTY(input_data_placement, group_algorithm_data_placement)
SHEAF_PROPERTY(output_data_placement, group_algorithm_data_placement)

enum class sorting_order { ascending, descending };

template <class Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group g, span<std::byte, Extent> scratch)
      : m_group(g), m_scratch(scratch) {}

  Group get_group() const { return m_group; }
  span<std::byte, Extent> get_memory() const { return m_scratch; }

private:
  Group m_group;
  span<std::byte, Extent> m_scratch;
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <class Helper>
using if_group_helper = std::enable_if_t<is_group_v<decltype(std::declval<Helper>().get_group())>,
                                         decltype(std::declval<Helper>().get_memory(), 0)>;

template <class Key, class Properties> constexpr bool is_striped() {
  if constexpr (Properties::template has_property<Key>())
    return Properties::template get_property<Key>().value ==
           ext::oneapi::experimental::group_algorithm_data_placement::striped;
  else
    return false;
}

/// Sorts the `Count` keys of each work-item, and moves any `values` along with them.
template <std::size_t Count, class Properties, class Group, class Compare, class Key,
          class... Values>
void sort_elements(Group g, std::byte *scratch, const Compare &less, Key *keys, Values *...values) {
  static_assert(Count != dynamic_extent, "the span must have a fixed extent");
  namespace names = ext::oneapi::experimental;
  const positions<Count> ranks = detail::rank_keys(
      g, keys, placed<Count>(g, is_striped<names::input_data_placement_key, Properties>()), scratch,
      less);
  const positions<Count> wanted =
      placed<Count>(g, is_striped<names::output_data_placement_key, Properties>());
  detail::exchange_elements(g, keys, ranks, wanted, scratch);
  (detail::exchange_elements(g, values, ranks, wanted, scratch), ...);
}

/// Orders numbers by their bits, as a radix sort does.
template <class Key, ext::oneapi::experimental::sorting_order Order> class radix_order {
  static_assert(std::is_convertible_v<Key, double> && sizeof(Key) <= 8,
                "a radix sorter's keys must be numbers");
  using bits =
      std::conditional_t<sizeof(Key) <= 2,
                         std::conditional_t<sizeof(Key) == 1, std::uint8_t, std::uint16_t>,
                         std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>>;

public:
  using mask = std::bitset<sizeof(Key) * 8>;

  /// Only the lowest run of set bits counts.
  radix_order(const mask &given) {
    const auto all = static_cast<bits>(given.to_ullong());
    m_mask = all & ~(all + (all & -all));
  }
  bool operator()(const Key &a, const Key &b) const {
    return Order == ext::oneapi::experimental::sorting_order::ascending
               ? digits_of(a) < digits_of(b)
               : digits_of(b) < digits_of(a);
  }

private:
  bits digits_of(const Key &key) const {
    constexpr bits sign = bits{1} << (sizeof(Key) * 8 - 1);
    auto raw = sycl::bit_cast<bits>(key);
    if constexpr (!std::is_integral_v<Key>)
      raw = (raw & sign) != 0 ? ~raw : raw | sign;
    else if constexpr (std::is_signed_v<Key>)
      raw ^= sign;
    return raw & m_mask;
  }

  bits m_mask;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {
namespace default_sorters {

template <class Compare = std::less<>> class joint_sorter {
public:
  template <std::size_t Extent>
  joint_sorter(span<std::byte, Extent> scratch, Compare less = {})
      : m_scratch(scratch.data()), m_less(less) {}

  template <class Group, class Iterator>
  void operator()(Group g, Iterator first, Iterator last) const {
    sycl::detail::sort_range(g, first, last, m_scratch, m_less);
  }
  template <class T> static constexpr std::size_t memory_required(memory_scope, std::size_t count) {
    return sycl::detail::sorting_bytes<T>(count);
  }

private:
  std::byte *m_scratch;
  Compare m_less;
};

template <class T, class Compare = std::less<>, std::size_t PerItem = 1> class group_sorter {
public:
  template <std::size_t Extent>
  group_sorter(span<std::byte, Extent> scratch, Compare less = {})
      : m_scratch(scratch.data()), m_less(less) {}

  template <class Group> T operator()(Group g, T key) const {
    sycl::detail::sort_elements<1, empty_properties_t>(g, m_scratch, m_less, std::addressof(key));
    return key;
  }
  template <class Group, class Properties>
  void operator()(Group g, span<T, PerItem> keys, Properties) const {
    sycl::detail::sort_elements<PerItem, Properties>(g, m_scratch, m_less, keys.data());
  }
  static constexpr std::size_t memory_required(memory_scope, std::size_t group_size) {
    return sycl::detail::sorting_bytes<T>(group_size * PerItem);
  }

private:
  std::byte *m_scratch;
  Compare m_less;
};

template <class Key, class Value, class Compare = std::less<>, std::size_t PerItem = 1>
class group_key_value_sorter {
public:
  template <std::size_t Extent>
  group_key_value_sorter(span<std::byte, Extent> scratch, Compare less = {})
      : m_scratch(scratch.data()), m_less(less) {}

  template <class Group> std::tuple<Key, Value> operator()(Group g, Key key, Value value) const {
    sycl::detail::sort_elements<1, empty_properties_t>(g, m_scratch, m_less, std::addressof(key),
                                                       std::addressof(value));
    return {key, value};
  }
  template <class Group, class Properties>
  void operator()(Group g, span<Key, PerItem> keys, span<Value, PerItem> values, Properties) const {
    sycl::detail::sort_elements<PerItem, Properties>(g, m_scratch, m_less, keys.data(),
                                                     values.data());
  }
  static constexpr std::size_t memory_required(memory_scope, std::size_t group_size) {
    return std::max(sycl::detail::sorting_bytes<Key>(group_size * PerItem),
                    sycl::detail::sorting_bytes<Value>(group_size * PerItem));
  }

private:
  std::byte *m_scratch;
  Compare m_less;
};

} // namespace default_sorters

namespace radix_sorters {

#define SHEAF_RADIX_CONSTRUCTOR(sorter)                                                            \
  using order = sycl::detail::radix_order<Key, Order>;                                             \
  template <std::size_t Extent>                                                                    \
  sorter(span<std::byte, Extent> scratch, const typename order::mask &mask = ~0ULL)                \
      : merging(scratch, order(mask)) {}

template <class Key, sorting_order Order = sorting_order::ascending, unsigned BitsPerPass = 4>
struct joint_sorter : default_sorters::joint_sorter<sycl::detail::radix_order<Key, Order>> {
  using merging = default_sorters::joint_sorter<sycl::detail::radix_order<Key, Order>>;
  SHEAF_RADIX_CONSTRUCTOR(joint_sorter)

  static constexpr std::size_t memory_required(memory_scope, std::size_t count) {
    return sycl::detail::sorting_bytes<Key>(count);
  }
};

template <class Key, sorting_order Order = sorting_order::ascending, std::size_t PerItem = 1,
          unsigned BitsPerPass = 4>
struct group_sorter
    : default_sorters::group_sorter<Key, sycl::detail::radix_order<Key, Order>, PerItem> {
  using merging =
      default_sorters::group_sorter<Key, sycl::detail::radix_order<Key, Order>, PerItem>;
  SHEAF_RADIX_CONSTRUCTOR(group_sorter)
};

template <class Key, class Value, sorting_order Order = sorting_order::ascending,
          std::size_t PerItem = 1, unsigned BitsPerPass = 4>
struct group_key_value_sorter
    : default_sorters::group_key_value_sorter<Key, Value, sycl::detail::radix_order<Key, Order>,
                                              PerItem> {
  using merging =
      default_sorters::group_key_value_sorter<Key, Value, sycl::detail::radix_order<Key, Order>,
                                              PerItem>;
  SHEAF_RADIX_CONSTRUCTOR(group_key_value_sorter)
};

#undef SHEAF_RADIX_CONSTRUCTOR

} // namespace radix_sorters
} // namespace sycl::ext::oneapi::experimental
