// One work-item's share of a joint matrix, and how the elements are spread over a sub-group.
//
// The source is compiled once for all devices, so the spread is an ordinary value, and a fragment
// has room for the largest share. Each target then knows the value, unrolls the loops over slots,
// and keeps only the slots that it uses.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/shuffle.hpp>

#include <algorithm>
#include <cstdint>

namespace sycl::detail::matrix {

struct position {
  std::uint32_t row, column;
};

/// A matrix is cut into lines: its rows, or its columns if `is_transposed`. The sub-group is a grid
/// of `down` x `across` work-items, which is laid over the lines again and again. Each time, a
/// work-item takes `run` neighbours of one line into its next slots. Slots beyond the matrix's edge
/// hold zero.
struct spread {
  std::uint32_t lines, line_length, down, across, run;
  bool is_transposed;

  constexpr std::uint32_t own_lines() const { return (lines + down - 1) / down; }
  constexpr std::uint32_t runs_per_line() const {
    return (line_length + across * run - 1) / (across * run);
  }
  constexpr std::uint32_t slots_per_line() const { return runs_per_line() * run; }
  constexpr std::uint32_t slots() const { return own_lines() * slots_per_line(); }
  constexpr bool has_padding() const { return slots() * down * across != lines * line_length; }

  constexpr position position_of(std::uint32_t slot, std::uint32_t lane) const {
    const std::uint32_t line = slot / slots_per_line() * down + lane / across;
    const std::uint32_t within = slot % slots_per_line();
    const std::uint32_t along = (within / run * across + lane % across) * run + within % run;
    return {is_transposed ? along : line, is_transposed ? line : along};
  }
  constexpr bool contains(position at) const {
    return !has_padding() || (line_of(at) < lines && along_line(at) < line_length);
  }
  constexpr std::uint32_t lane_of(position at) const {
    return line_of(at) % down * across + along_line(at) / run % across;
  }
  constexpr std::uint32_t slot_of(position at) const {
    return line_of(at) / down * slots_per_line() + along_line(at) / (across * run) * run +
           along_line(at) % run;
  }

private:
  constexpr std::uint32_t line_of(position at) const { return is_transposed ? at.column : at.row; }
  constexpr std::uint32_t along_line(position at) const {
    return is_transposed ? at.row : at.column;
  }
};

inline bool has_tensor_cores() { return __sheaf_has_tensor_cores(sheaf::abi::tile_kind::f16); }

/// `Run` and `IsTransposed` are what tensor cores want for this type and use.
template <class T, std::uint32_t Rows, std::uint32_t Columns, std::uint32_t Run, bool IsTransposed>
struct fragment {
  using element = T;
  template <class Other> using with = fragment<Other, Rows, Columns, Run, IsTransposed>;
  static constexpr std::uint32_t rows = Rows, columns = Columns;

  /// The blocks of <sheaf/abi/builtins.hpp>.
  static constexpr spread in_blocks{
      IsTransposed ? Columns : Rows, IsTransposed ? Rows : Columns, 8, 4, Run, IsTransposed};

  /// A work-item has columns, so that a product needs few shuffles and rows are read whole.
  static constexpr spread in_columns(std::uint32_t sub_group_size) {
    const std::uint32_t across = sub_group_size < 16 ? sub_group_size : 16;
    return {Rows, Columns, sub_group_size / across, across, 1, false};
  }

  static spread layout() {
    const spread blocks = in_blocks, plain = in_columns(__sheaf_sub_group_max_size());
    return has_tensor_cores() ? blocks : plain;
  }

  /// The narrowest sub-group has the largest shares.
  static constexpr std::uint32_t capacity = in_blocks.slots() > in_columns(8).slots()
                                                ? in_blocks.slots()
                                                : in_columns(8).slots();

  static constexpr std::uint32_t most_slots_per_line =
      std::max(in_blocks.slots_per_line(), in_columns(8).slots_per_line());

  /// Sets each element to `value_at(position, slot)`.
  template <class Source> void assign(Source value_at) {
    const spread own = layout();
    const std::uint32_t lane = __sheaf_sub_group_local_id();
    const auto value = [&](std::uint32_t slot) -> T {
      const position at = own.position_of(slot, lane);
      return own.contains(at) ? static_cast<T>(value_at(at, slot)) : T(0);
    };
    // Tensor cores take words. Were they written in parts, each part would get a register.
    if constexpr (Run > 1 && Run * sizeof(T) == sizeof(std::uint32_t))
      if (has_tensor_cores()) {
        for (std::uint32_t first = 0; first < own.slots(); first += Run) {
          std::uint32_t word = 0;
          for (std::uint32_t i = 0; i < Run; ++i)
            word |= std::uint32_t{sycl::bit_cast<bits_of<T>>(value(first + i))} << 32 / Run * i;
          write_run(first, &word);
        }
        return;
      }
    for (std::uint32_t slot = 0; slot < own.slots(); ++slot) slots[slot] = value(slot);
  }

  /// Calls `action(position, slot)` for each of the caller's elements.
  template <class Action> static void for_each(Action action) {
    const spread own = layout();
    const std::uint32_t lane = __sheaf_sub_group_local_id();
    for (std::uint32_t slot = 0; slot < own.slots(); ++slot)
      if (const position at = own.position_of(slot, lane); own.contains(at)) action(at, slot);
  }

  template <class Bytes> void write_run(std::uint32_t first, const Bytes *from) {
    __builtin_memcpy(static_cast<void *>(slots + first), from, Run * sizeof(T));
  }
  template <class Bytes> void read_run(std::uint32_t first, Bytes *to) const {
    __builtin_memcpy(to, static_cast<const void *>(slots + first), Run * sizeof(T));
  }

  alignas(8) T slots[capacity];
};

/// Copies and converts each element, whichever work-item has it.
template <class From, class To> void redistribute(const From &from, To &to) {
  constexpr spread source = From::in_blocks, target = To::in_blocks;
  if constexpr (source.run != target.run || source.is_transposed != target.is_transposed)
    if (has_tensor_cores()) {
      const std::uint32_t lane = __sheaf_sub_group_local_id();
      typename To::template with<typename From::element> moved;
      for (std::uint32_t slot = 0; slot < target.slots(); ++slot) {
        const position wanted = target.position_of(slot, lane);
        const position least = target.position_of(slot, 0), most = target.position_of(slot, 31);
        typename From::element found(0);
        // Work-items want different slots, so each one that any of them may want is offered.
        for (std::uint32_t offered = 0; offered < source.slots(); ++offered) {
          const position low = source.position_of(offered, 0);
          const position high = source.position_of(offered, 31);
          if (high.row < least.row || low.row > most.row || high.column < least.column ||
              low.column > most.column)
            continue;
          const auto value = detail::shuffle(from.slots[offered], source.lane_of(wanted));
          if (source.slot_of(wanted) == offered) found = value;
        }
        moved.slots[slot] = found;
      }
      return to.assign([&](position, std::uint32_t slot) { return moved.slots[slot]; });
    }
  to.assign([&](position, std::uint32_t slot) { return from.slots[slot]; });
}

} // namespace sycl::detail::matrix
