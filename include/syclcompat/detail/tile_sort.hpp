// A stable sort of a blocked tile of up to 65,536 numbers, from the lowest digit to the highest.
//
// For each digit, every work-item counts its own keys. With the counters ordered by digit and then
// by work-item, the sum of those before a counter is the place of the first key that it counted.
#pragma once

#include <sycl/group_algorithms.hpp>
#include <syclcompat/detail/tile_exchange.hpp>
#include <syclcompat/traits.hpp>

#include <algorithm>

namespace syclcompat::group {

template <class T, int Count, int RadixBits = 4> class group_radix_sort {
  static_assert(std::is_integral_v<T> || is_floating_point_v<T>, "keys must be numbers");
  static_assert(RadixBits >= 1 && RadixBits <= 8, "a digit has 1 to 8 bits");

  using bits = sycl::detail::bits_of<T>;
  using counter = std::uint16_t;
  static constexpr int key_bits = 8 * sizeof(T);
  static constexpr std::uint32_t digits = 1U << RadixBits;

public:
  static constexpr std::size_t get_local_memory_size(std::size_t group_size) {
    return std::max(group_size * digits * sizeof(counter),
                    exchange<T, Count>::get_local_memory_size(group_size));
  }

  group_radix_sort(std::uint8_t *local_memory) : m_memory(local_memory) {}

  // Only the bits from `begin` up to `end` decide.
#define SHEAF_SORT(name, descending, to_striped)                                                   \
  template <class Item>                                                                            \
  void name(const Item &item, T(&keys)[Count], int begin = 0, int end = key_bits) const {          \
    run<descending, to_striped>(item, keys, begin, std::min(end, int{key_bits}));                  \
  }
  SHEAF_SORT(sort, false, false)
  SHEAF_SORT(sort_descending, true, false)
  SHEAF_SORT(sort_blocked_to_striped, false, true)
  SHEAF_SORT(sort_descending_blocked_to_striped, true, true)
#undef SHEAF_SORT

private:
  /// Bits whose unsigned order is the keys' order.
  static bits ordered(T key) {
    constexpr bits sign = bits{1} << (key_bits - 1);
    const auto raw = sycl::bit_cast<bits>(key);
    if constexpr (is_floating_point_v<T>)
      return static_cast<bits>(raw & sign ? ~raw : raw | sign);
    else
      return std::is_signed_v<T> ? raw ^ sign : raw;
  }

  template <bool Descending, bool ToStriped, class Item>
  void run(const Item &item, T (&keys)[Count], int begin, int end) const {
    const exchange<T, Count> tile(m_memory);
    for (int low = begin; low < end; low += RadixBits) {
      const std::uint32_t mask = (1U << std::min(RadixBits, end - low)) - 1;
      std::uint32_t digit[Count];
      for (int i = 0; i < Count; ++i) {
        const auto shifted = static_cast<std::uint32_t>(ordered(keys[i]) >> low);
        digit[i] = (Descending ? ~shifted : shifted) & mask;
      }
      int places[Count];
      rank(item.get_group(), digit, places);
      tile.scatter_to_blocked(item, keys, places);
    }
    if constexpr (ToStriped) tile.blocked_to_striped(item, keys);
  }

  template <class Group>
  void rank(Group g, const std::uint32_t (&digit)[Count], int (&places)[Count]) const {
    const detail::borrowed_array<counter> counters(m_memory);
    const std::uint32_t self = g.get_local_linear_id(), items = g.get_local_linear_range();
    const auto own = [&](std::uint32_t which) { return which * items + self; };

    for (std::uint32_t d = 0; d < digits; ++d) counters.set(own(d), 0);
    for (int i = 0; i < Count; ++i) {
      places[i] = counters.get(own(digit[i]));
      counters.set(own(digit[i]), places[i] + 1);
    }
    detail::work_group_barrier();

    // For the sums, each work-item takes a run of consecutive counters.
    const std::uint32_t first = self * digits;
    std::uint32_t in_run = 0;
    for (std::uint32_t i = 0; i < digits; ++i) in_run += counters.get(first + i);
    std::uint32_t before = sycl::exclusive_scan_over_group(g, in_run, sycl::plus<>());
    for (std::uint32_t i = 0; i < digits; ++i) {
      const counter here = counters.get(first + i);
      counters.set(first + i, before);
      before += here;
    }
    detail::work_group_barrier();

    for (int i = 0; i < Count; ++i) places[i] += counters.get(own(digit[i]));
    detail::work_group_barrier();
  }

  std::uint8_t *m_memory;
};

} // namespace syclcompat::group
