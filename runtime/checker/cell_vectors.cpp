#include "runtime/checker/cell_vectors.hpp"

#include "support/processor/clones.hpp"

#include <cstring>

#define SHEAF_INLINE_LAMBDA __attribute__((always_inline))

namespace sheaf::checker {
namespace {

constexpr std::size_t lanes_per_vector = page_cells::spare_cells;
/// As a mask, only each lane's top bit counts.
using cell_vector [[gnu::vector_size(lanes_per_vector * sizeof(cell))]] = cell;
using signed_vector [[gnu::vector_size(sizeof(cell_vector))]] = std::int64_t;
constexpr cell_vector numbers{0, 1, 2, 3, 4, 5, 6, 7};

/// Calls `step(index, mine, inside)` for each vector of a batch; `inside` masks the last vector.
template <class Step>
[[gnu::always_inline]] inline void for_each_vector(std::size_t count, cell first, cell rise,
                                                   const Step &step) {
  cell_vector mine = first + (numbers << item_shift & (rise != 0 ? ~cell{0} : 0));
  std::size_t index = 0;
  for (; index + lanes_per_vector <= count; index += lanes_per_vector) {
    step(index, mine, ~cell_vector{});
    mine += rise * lanes_per_vector;
  }
  if (index < count) step(index, mine, numbers - (count - index));
}

[[gnu::always_inline]] inline bool any(const cell_vector &mask) {
  cell all = 0;
  for (std::size_t lane = 0; lane < lanes_per_vector; ++lane) all |= mask[lane];
  return std::int64_t(all) < 0;
}

[[gnu::always_inline]] inline void load(cell_vector &into, const cell *from) {
  std::memcpy(&into, from, sizeof into);
}

[[gnu::always_inline]] inline void store(cell *to, const cell_vector &value,
                                         const cell_vector &mask) {
  cell_vector kept;
  load(kept, to);
  kept = signed_vector(mask) < 0 ? value : kept;
  std::memcpy(to, &kept, sizeof kept);
}

/// Whether a cell of the plane may race with the batch, or with `needs_all` is empty.
[[gnu::always_inline]] inline bool is_any_open(const cell *plane, std::size_t count, cell first,
                                               cell rise, const plain_order &order,
                                               bool needs_all) {
  if (!plane) return needs_all;
  cell_vector found{};
  const cell empty_counts = needs_all ? ~cell{0} : 0;
  for_each_vector(count, first, rise,
                  [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                      SHEAF_INLINE_LAMBDA {
                        cell_vector earlier, open;
                        load(earlier, plane + index);
                        order.find_open(earlier, mine, open);
                        found |= (open | ((earlier - 1) & empty_counts)) & inside;
                      });
  return any(found);
}

SHEAF_FOR_EACH_VECTOR_SIZE bool compare_writes(const plane_cursors &at, std::size_t count,
                                               cell first, cell rise, const plain_order &order,
                                               bool needs_writer) {
  return is_any_open(at.writes, count, first, rise, order, needs_writer) ||
         is_any_open(at.reads, count, first, rise, order, false) ||
         is_any_open(at.other_reads, count, first, rise, order, false);
}

SHEAF_FOR_EACH_VECTOR_SIZE read_findings replace_reads(const plane_cursors &cursors,
                                                       std::size_t count, cell first, cell rise,
                                                       const plain_order &given_order,
                                                       bool needs_writer) {
  // Local copies, which no store to a plane can change.
  const plane_cursors at = cursors;
  const plain_order order = given_order;
  const bool need_a_look = is_any_open(at.writes, count, first, rise, order, needs_writer);
  cell_vector left{};
  const auto replace = [&](const auto &find_open) SHEAF_INLINE_LAMBDA {
    for_each_vector(count, first, rise,
                    [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                        SHEAF_INLINE_LAMBDA {
                          cell_vector earlier, open;
                          load(earlier, at.reads + index);
                          find_open(earlier, mine, open);
                          store(at.reads + index, mine, inside & ~open);
                          if (at.other_reads)
                            store(at.other_reads + index, mine, inside & open);
                          else
                            left |= inside & open;
                        });
  };
  // Before a group's first barrier, and in a range kernel, only the same work-item's accesses
  // precede a read.
  if (order.barrier_phase == 0 && (first & atomic_flag) == 0)
    replace([](auto &&...cells) SHEAF_INLINE_LAMBDA { plain_order::find_anothers(cells...); });
  else
    replace([&](auto &&...cells) SHEAF_INLINE_LAMBDA { order.find_open(cells...); });
  return {.need_a_look = need_a_look, .need_other_plane = !at.other_reads && any(left)};
}

SHEAF_FOR_EACH_VECTOR_SIZE void replace_all(cell *plane, std::size_t count, cell first, cell rise) {
  for_each_vector(count, first, rise,
                  [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                      SHEAF_INLINE_LAMBDA { store(plane + index, mine, inside); });
}

SHEAF_FOR_EACH_VECTOR_SIZE std::size_t skip_whole_vectors(const cell *cells, std::size_t most,
                                                          cell first, cell rise) {
  cell_vector expected = first + numbers * rise;
  std::size_t index = 0;
  for (; index + lanes_per_vector <= most; index += lanes_per_vector) {
    cell_vector found;
    load(found, cells + index);
    found = (found & ~phase_mask) ^ expected;
    if (any(found | (0 - found))) break;
    expected += rise * lanes_per_vector;
  }
  return index;
}

} // namespace

std::size_t length_of_series(const cell *cells, std::size_t most, cell first, cell rise) {
  return skip_whole_vectors(cells, most, first, rise);
}

bool writes_need_a_look(const plane_cursors &at, std::size_t count, cell first, cell rise,
                        const plain_order &order, bool needs_writer) {
  return compare_writes(at, count, first, rise, order, needs_writer);
}

read_findings store_reads(const plane_cursors &at, std::size_t count, cell first, cell rise,
                          const plain_order &order, bool needs_writer) {
  return replace_reads(at, count, first, rise, order, needs_writer);
}

void store_all(cell *plane, std::size_t count, cell first, cell rise) {
  replace_all(plane, count, first, rise);
}

} // namespace sheaf::checker
