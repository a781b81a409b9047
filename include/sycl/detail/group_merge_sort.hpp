// A group's stable sort. Each round merges neighbouring runs: every element finds its own place,
// by a binary search of the other run. That takes O(n log² n) comparisons, and room for one copy.
#pragma once

#include <sycl/group_functions.hpp>

#include <array>
#include <new>

namespace sycl::detail {

template <class T> constexpr std::size_t sorting_bytes(std::size_t count) {
  return count * sizeof(T) + alignof(T);
}

template <class T> T *aligned_in(std::byte *scratch) {
  return reinterpret_cast<T *>(scratch + (-reinterpret_cast<std::uintptr_t>(scratch) % alignof(T)));
}

/// Where `key`, now at `position`, lies once its run of `width` has been merged with its neighbour.
template <class Index, class Keys, class Key, class Compare>
Index merged_position(Keys keys, Index count, Index width, Index position, const Key &key,
                      Compare &less) {
  const Index own_run = position & ~(width - 1), other_run = own_run ^ width;
  if (other_run >= count) return position;
  const bool is_first = own_run < other_run;
  Index low = other_run, high = count - other_run < width ? count : other_run + width;
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    // Among equal keys, those of the first run go first.
    if (is_first ? less(keys[middle], key) : !less(key, keys[middle]))
      low = middle + 1;
    else
      high = middle;
  }
  return (own_run & ~width) + (position - own_run) + (low - other_run);
}

template <class Group, class Iterator, class Compare>
void sort_range(Group g, Iterator first, Iterator last, std::byte *scratch, Compare less) {
  using key = typename std::iterator_traits<Iterator>::value_type;
  key *const merged = aligned_in<key>(scratch);
  const std::size_t count = last - first;
  const std::size_t own = g.get_local_linear_id(), step = g.get_local_linear_range();
  sycl::group_barrier(g);
  for (std::size_t width = 1; width < count; width *= 2) {
    for (std::size_t i = own; i < count; i += step) {
      const key each = first[i];
      ::new (merged + detail::merged_position(first, count, width, i, each, less)) key(each);
    }
    sycl::group_barrier(g);
    for (std::size_t i = own; i < count; i += step) first[i] = merged[i];
    sycl::group_barrier(g);
  }
}

/// The positions, in the whole group's sequence, of one work-item's elements.
template <std::size_t Count> using positions = std::array<std::uint32_t, Count>;

template <std::size_t Count, class Group> positions<Count> placed(Group g, bool is_striped) {
  positions<Count> result{};
  const std::uint32_t own = g.get_local_linear_id(), size = g.get_local_linear_range();
  for (std::uint32_t i = 0; i < Count; ++i)
    result[i] = is_striped ? i * size + own : own * Count + i;
  return result;
}

template <class Group, class T, std::size_t Count>
const T *share_elements(Group g, const T *own, const positions<Count> &at, std::byte *scratch) {
  T *const all = aligned_in<T>(scratch);
  sycl::group_barrier(g);
  for (std::size_t i = 0; i < Count; ++i) ::new (all + at[i]) T(own[i]);
  sycl::group_barrier(g);
  return all;
}

/// The sorted positions of keys that start at `at`. The keys stay with their work-items.
template <class Group, class Key, std::size_t Count, class Compare>
positions<Count> rank_keys(Group g, const Key *keys, positions<Count> at, std::byte *scratch,
                           Compare less) {
  const std::uint32_t count = g.get_local_linear_range() * Count;
  for (std::uint32_t width = 1; width < count; width *= 2) {
    const Key *const all = detail::share_elements(g, keys, at, scratch);
    for (std::size_t i = 0; i < Count; ++i)
      at[i] = detail::merged_position(all, count, width, at[i], keys[i], less);
  }
  return at;
}

/// Each work-item gives the elements at `given`, and takes those at `taken`.
template <class Group, class T, std::size_t Count>
void exchange_elements(Group g, T *own, const positions<Count> &given,
                       const positions<Count> &taken, std::byte *scratch) {
  const T *const all = detail::share_elements(g, own, given, scratch);
  for (std::size_t i = 0; i < Count; ++i) own[i] = all[taken[i]];
  sycl::group_barrier(g);
}

} // namespace sycl::detail
