// Moves a joint matrix between memory and its fragments. Any address and stride will do, but
// aligned ones let tensor cores' blocks move whole.
#pragma once

#include <sycl/detail/matrix/fragment.hpp>
#include <sycl/ext/oneapi/matrix/matrix-unified-utils.hpp>

#include <cstddef>

namespace sycl::detail::matrix {

using ext::oneapi::experimental::matrix::layout;

/// A matrix in memory.
template <class T> struct stored {
  T *first;
  std::size_t stride;
  layout order;

  /// Where an element is among the rows of memory, which are `stride` apart.
  position place_of(position at) const {
    constexpr std::uint32_t packed = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    if (order == layout::col_major) return {at.column, at.row};
    if (order == layout::ext_intel_packed)
      return {at.row / packed, at.column * packed + at.row % packed};
    return at;
  }
  T &operator[](position at) const {
    const position place = place_of(at);
    return first[place.row * stride + place.column];
  }
  template <std::uint32_t Bytes> bool is_aligned() const {
    return __sheaf_is_aligned(first, stride * sizeof(T), Bytes);
  }
  bool has_lines_of(const spread &blocks) const {
    return order == (blocks.is_transposed ? layout::col_major : layout::row_major);
  }
  bool has_runs_of(const spread &blocks) const {
    return has_lines_of(blocks) || (blocks.is_transposed && order == layout::ext_intel_packed);
  }
};

/// The part of a larger matrix that Intel's checked functions may touch, in the rows of memory.
struct window {
  std::size_t height, width, first_row, first_column;

  bool shows(position place) const {
    return first_row + place.row < height && first_column + place.column < width;
  }
  template <class T> T &element(const stored<T> &whole, position place) const {
    return whole.first[(first_row + place.row) * whole.stride + first_column + place.column];
  }
};

template <std::size_t Bytes> struct alignas(Bytes) aligned_bytes {
  unsigned char bytes[Bytes];
};
template <class Fragment>
using run_of = aligned_bytes<Fragment::in_blocks.run * sizeof(typename Fragment::element)>;

template <class Fragment, class T> void load_runs(Fragment &to, const stored<T> &from) {
  constexpr spread blocks = Fragment::in_blocks;
  for (std::uint32_t slot = 0; slot < blocks.slots(); slot += blocks.run) {
    const T &start = from[blocks.position_of(slot, __sheaf_sub_group_local_id())];
    to.write_run(slot, reinterpret_cast<const run_of<Fragment> *>(&start));
  }
}

/// For elements of 16 bits, where memory has each block transposed.
template <class Fragment, class T> void load_crossed_runs(Fragment &to, const stored<T> &from) {
  constexpr spread blocks = Fragment::in_blocks;
  const position own = blocks.position_of(0, __sheaf_sub_group_local_id());
  for (std::uint32_t slot = 0; slot < blocks.slots(); slot += blocks.run) {
    const position corner = blocks.position_of(slot, 0);
    const T &start = from[{corner.row + own.column, corner.column + own.row}];
    std::uint32_t word = 0;
    __builtin_memcpy(&word, reinterpret_cast<const aligned_bytes<4> *>(&start), sizeof word);
    word = __sheaf_transpose_block(word);
    to.write_run(slot, &word);
  }
}

/// Loads up to 2 x 2 blocks of local memory at once, in the order in which a product takes them.
template <bool IsCrossed, class Fragment, class T>
void load_blocks(Fragment &to, const stored<T> &from) {
  constexpr spread blocks = Fragment::in_blocks;
  constexpr std::uint32_t down = 2 - blocks.own_lines() % 2, along = 2 - blocks.runs_per_line() % 2;
  const auto slot_of_block = [](std::uint32_t block) {
    constexpr spread own = Fragment::in_blocks;
    return (own.is_transposed ? block / along : block % down) * own.slots_per_line() +
           (own.is_transposed ? block % along : block / down) * own.run;
  };
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  const position own_corner = blocks.position_of(slot_of_block(lane / 8 % (down * along)), 0);
  const T *const own_line = &from[own_corner] + lane % 8 * from.stride;
  for (std::uint32_t line = 0; line < blocks.own_lines(); line += down) {
    for (std::uint32_t run = 0; run < blocks.runs_per_line(); run += along) {
      const std::uint32_t slot = line * blocks.slots_per_line() + run * blocks.run;
      const stored<const T> shifted{own_line, from.stride, from.order};
      std::uint32_t words[down * along];
      __sheaf_load_blocks(words, &shifted[blocks.position_of(slot, 0)], down * along, IsCrossed);
      for (std::uint32_t block = 0; block < down * along; ++block)
        to.write_run(slot + slot_of_block(block), words + block);
    }
  }
}

/// False if the elements have to be loaded one by one.
template <bool IsLocal, class Fragment, class T>
bool load_for_tensor_cores(Fragment &to, const stored<T> &from) {
  constexpr spread blocks = Fragment::in_blocks;
  constexpr std::uint32_t run_bytes = sizeof(run_of<Fragment>);
  const bool is_crossed =
      sizeof(T) == 2 && !from.has_runs_of(blocks) && from.order != layout::ext_intel_packed;
  if constexpr (IsLocal && run_bytes == 4)
    if (is_crossed || from.has_lines_of(blocks)) {
      if (!from.template is_aligned<16>()) return false;
      is_crossed ? load_blocks<true>(to, from) : load_blocks<false>(to, from);
      return true;
    }
  if (!(is_crossed || from.has_runs_of(blocks)) || !from.template is_aligned<run_bytes>())
    return false;
  if (!is_crossed)
    load_runs(to, from);
  else if constexpr (sizeof(T) == 2 && !IsLocal)
    load_crossed_runs(to, from);
  return true;
}

template <bool IsLocal, class Fragment, class T> void load(Fragment &to, const stored<T> &from) {
  if constexpr (!Fragment::in_blocks.has_padding())
    if (has_tensor_cores() && load_for_tensor_cores<IsLocal>(to, from)) return;
  to.assign([&](position at, std::uint32_t) { return from[at]; });
}

template <class Fragment, class T>
void load(Fragment &to, const stored<T> &from, const window &part) {
  to.assign([&](position at, std::uint32_t) {
    const position place = from.place_of(at);
    return part.shows(place) ? part.element(from, place) : T(0);
  });
}

/// To a program the sub-group stores as one, so a load just before or after needs no barrier,
/// though it may give an element to another work-item.
template <class Action> void store_together(Action store) {
  __sheaf_sub_group_barrier(sheaf::abi::memory_scope::sub_group);
  store();
  __sheaf_sub_group_barrier(sheaf::abi::memory_scope::sub_group);
}

template <class Fragment, class T> void store(const Fragment &from, const stored<T> &to) {
  store_together([&] {
    constexpr spread blocks = Fragment::in_blocks;
    if (!blocks.has_padding() && has_tensor_cores() && to.has_runs_of(blocks) &&
        to.template is_aligned<sizeof(run_of<Fragment>)>()) {
      for (std::uint32_t slot = 0; slot < blocks.slots(); slot += blocks.run) {
        T &start = to[blocks.position_of(slot, __sheaf_sub_group_local_id())];
        from.read_run(slot, reinterpret_cast<run_of<Fragment> *>(&start));
      }
    } else {
      Fragment::for_each([&](position at, std::uint32_t slot) { to[at] = from.slots[slot]; });
    }
  });
}

template <class Fragment, class T>
void store(const Fragment &from, const stored<T> &to, const window &part) {
  store_together([&] {
    Fragment::for_each([&](position at, std::uint32_t slot) {
      if (const position place = to.place_of(at); part.shows(place))
        part.element(to, place) = from.slots[slot];
    });
  });
}

} // namespace sycl::detail::matrix
