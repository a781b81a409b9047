// Moves between work-items, through local memory that is aligned for `T`. Every call ends in a
// barrier, so the memory can be used again at once, for any type.
#pragma once

#include <sycl/detail/work_group_collectives.hpp>
#include <syclcompat/detail/tile_transfers.hpp>

namespace syclcompat::group {
namespace detail {

using sycl::detail::work_group_barrier;

/// An array in memory that holds other types at other times.
template <class T> class borrowed_array {
public:
  explicit borrowed_array(std::uint8_t *memory) : m_memory(memory) {}

  T get(std::size_t index) const { return at(index).value; }
  void set(std::size_t index, const T &value) const { at(index).value = value; }

private:
  struct [[gnu::may_alias]] cell {
    T value;
  };
  cell &at(std::size_t index) const { return reinterpret_cast<cell *>(m_memory)[index]; }

  std::uint8_t *m_memory;
};

} // namespace detail

template <class T, std::size_t Count> class exchange {
  using blocked = detail::blocked<Count>;
  using striped = detail::striped;

public:
  /// With an even `Count`, a gap after every 32 elements spreads a blocked tile over the banks.
  static constexpr std::size_t adjust_by_padding(std::size_t place) {
    return Count % 2 == 0 ? place + place / 32 : place;
  }
  static constexpr std::size_t get_local_memory_size(std::size_t group_size) {
    return adjust_by_padding(group_size * Count) * sizeof(T);
  }

  exchange(std::uint8_t *local_memory) : m_tile(local_memory) {}

  template <class Item> void blocked_to_striped(Item, const T (&in)[Count], T (&out)[Count]) const {
    move(in, blocked(), out, striped());
  }
  template <class Item> void striped_to_blocked(Item, const T (&in)[Count], T (&out)[Count]) const {
    move(in, striped(), out, blocked());
  }
  template <class Item> void blocked_to_striped(Item item, T (&own)[Count]) const {
    blocked_to_striped(item, own, own);
  }
  template <class Item> void striped_to_blocked(Item item, T (&own)[Count]) const {
    striped_to_blocked(item, own, own);
  }

  // `ranks` are the elements' new places in the tile.
  template <class Item>
  void scatter_to_blocked(Item, T (&own)[Count], const int (&ranks)[Count]) const {
    move(own, [&](std::size_t i) { return ranks[i]; }, own, blocked());
  }
  template <class Item>
  void scatter_to_striped(Item, T (&own)[Count], const int (&ranks)[Count]) const {
    move(own, [&](std::size_t i) { return ranks[i]; }, own, striped());
  }

private:
  template <class From, class To>
  void move(const T (&in)[Count], From from, T (&out)[Count], To to) const {
    for (std::size_t i = 0; i < Count; ++i) m_tile.set(adjust_by_padding(from(i)), in[i]);
    detail::work_group_barrier();
    for (std::size_t i = 0; i < Count; ++i) out[i] = m_tile.get(adjust_by_padding(to(i)));
    detail::work_group_barrier();
  }

  detail::borrowed_array<T> m_tile;
};

/// For groups of exactly the given size. An output with no work-item to read from is left alone.
template <class T, int Size0, int Size1 = 1, int Size2 = 1> class group_shuffle {
  static constexpr int items = Size0 * Size1 * Size2;

public:
  static constexpr std::size_t get_local_memory_size(std::size_t group_size) {
    return group_size * sizeof(T);
  }

  group_shuffle(std::uint8_t *local_memory) : m_posted(local_memory) {}

  /// Reads from the work-item `distance` further on.
  template <class Item> void select(const Item &, T in, T &out, int distance = 1) const {
    trade(in, out, self() + distance);
  }
  /// The same, going round at the end.
  template <class Item> void select2(const Item &, T in, T &out, unsigned int distance = 1) const {
    trade(in, out, (self() + distance % items) % items);
  }

  // Move a blocked tile by one place. Every work-item can learn what fell off the end.
  template <int Count, class Item>
  void shuffle_right(const Item &, const T (&in)[Count], T (&out)[Count]) const {
    move_right(in, out, nullptr);
  }
  template <int Count, class Item>
  void shuffle_right(const Item &, const T (&in)[Count], T (&out)[Count], T &old_last) const {
    move_right(in, out, &old_last);
  }
  template <int Count, class Item>
  void shuffle_left(const Item &, const T (&in)[Count], T (&out)[Count]) const {
    move_left(in, out, nullptr);
  }
  template <int Count, class Item>
  void shuffle_left(const Item &, const T (&in)[Count], T (&out)[Count], T &old_first) const {
    move_left(in, out, &old_first);
  }

private:
  static std::int64_t self() { return static_cast<std::int64_t>(__sheaf_local_linear_id()); }

  void trade(const T &in, T &out, std::int64_t source, T *edge = nullptr, int edge_item = 0) const {
    m_posted.set(self(), in);
    detail::work_group_barrier();
    if (source >= 0 && source < items) out = m_posted.get(source);
    if (edge) *edge = m_posted.get(edge_item);
    detail::work_group_barrier();
  }

  template <int Count> void move_right(const T (&in)[Count], T (&out)[Count], T *edge) const {
    const T leaving = in[Count - 1];
    for (int i = Count - 1; i > 0; --i) out[i] = in[i - 1];
    trade(leaving, out[0], self() - 1, edge, items - 1);
  }
  template <int Count> void move_left(const T (&in)[Count], T (&out)[Count], T *edge) const {
    const T leaving = in[0];
    for (int i = 1; i < Count; ++i) out[i - 1] = in[i];
    trade(leaving, out[Count - 1], self() + 1, edge, 0);
  }

  detail::borrowed_array<T> m_posted;
};

} // namespace syclcompat::group
