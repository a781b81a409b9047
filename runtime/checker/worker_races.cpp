// A worker's accesses. This is where a checked kernel spends its time.
#include "runtime/checker/worker.hpp"

#include "runtime/checker/threads.hpp"

#include <cstring>

namespace sheaf::checker {
namespace {

constexpr std::size_t lanes_per_vector = page_cells::spare_cells;
using cell_vector [[gnu::vector_size(lanes_per_vector * sizeof(cell))]] = cell;

constinit const cell no_cells[page_bytes + page_cells::spare_cells]{};

const cell *cells_in(const std::vector<cell> &plane) {
  return plane.empty() ? no_cells : plane.data();
}

/// What precedes an access for the plainest reasons.
struct plain_order {
  cell group_first, group_items, barrier_phase;

  /// For one cell or a vector of them: not zero where `earlier` may race with `mine`.
  template <class Cells>
  [[gnu::always_inline]] void find_open(const Cells &earlier, const Cells &mine,
                                        Cells &open) const {
    open = Cells(
        (earlier != 0) & ((earlier ^ mine) >= one_item) & ((earlier & mine & atomic_flag) == 0) &
        ((earlier - group_first >= group_items) | ((earlier & phase_mask) >= barrier_phase)));
  }
  [[gnu::always_inline]] bool is_open(cell earlier, cell mine) const {
    cell open = 0;
    find_open(earlier, mine, open);
    return open != 0;
  }
};

#define SHEAF_FOR_EACH_VECTOR_SIZE [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]

/// Calls `step(index, mine, inside)` for each vector of a batch; `inside` masks the last one.
template <class Step>
[[gnu::always_inline]] inline void for_each_vector(std::size_t count, cell first, cell rise,
                                                   const Step &step) {
  constexpr cell_vector numbers{0, 1, 2, 3, 4, 5, 6, 7};
  cell_vector mine = first + (numbers << item_shift & (rise != 0 ? ~cell{0} : 0));
  for (std::size_t index = 0; index < count; index += lanes_per_vector) {
    step(index, mine, cell_vector(numbers < count - index));
    mine += rise * lanes_per_vector;
  }
}

[[gnu::always_inline]] inline bool any(const cell_vector &flags) {
  cell all = 0;
  for (std::size_t lane = 0; lane < lanes_per_vector; ++lane) all |= flags[lane];
  return all != 0;
}

[[gnu::always_inline]] inline void load(cell_vector &into, const cell *from) {
  std::memcpy(&into, from, sizeof into);
}

[[gnu::always_inline]] inline void store(cell *to, const cell_vector &value,
                                         const cell_vector &mask) {
  cell_vector kept;
  load(kept, to);
  kept = (kept & ~mask) | (value & mask);
  std::memcpy(to, &kept, sizeof kept);
}

/// Whether a cell of the planes may race, or with `needs_writer` the first plane has an empty one.
SHEAF_FOR_EACH_VECTOR_SIZE bool is_any_open(const cell *writes, const cell *reads,
                                            const cell *other_reads, std::size_t count, cell first,
                                            cell rise, const plain_order &order,
                                            bool needs_writer) {
  cell_vector found{};
  for_each_vector(count, first, rise,
                  [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                      __attribute__((always_inline)) {
                        cell_vector earlier, open;
                        load(earlier, writes + index);
                        order.find_open(earlier, mine, open);
                        if (needs_writer) open |= cell_vector(earlier == 0);
                        found |= open & inside;
                        for (const cell *const plane : {reads, other_reads}) {
                          if (!plane) continue;
                          load(earlier, plane + index);
                          order.find_open(earlier, mine, open);
                          found |= open & inside;
                        }
                      });
  return any(found);
}

SHEAF_FOR_EACH_VECTOR_SIZE void store_all(cell *plane, std::size_t count, cell first, cell rise) {
  for_each_vector(count, first, rise,
                  [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                      __attribute__((always_inline)) { store(plane + index, mine, inside); });
}

/// Replaces the reads that precede these. Returns whether any other is left.
SHEAF_FOR_EACH_VECTOR_SIZE bool replace_reads(cell *reads, std::size_t count, cell first, cell rise,
                                              const plain_order &order) {
  cell_vector left{};
  for_each_vector(count, first, rise,
                  [&](std::size_t index, const cell_vector &mine, const cell_vector &inside)
                      __attribute__((always_inline)) {
                        cell_vector earlier, open;
                        load(earlier, reads + index);
                        order.find_open(earlier, mine, open);
                        store(reads + index, mine, inside & ~open);
                        left |= open & inside;
                      });
  return any(left);
}

} // namespace

/// An atomic orders whole work-groups here, whatever its address: an access after an acquire is
/// taken to follow all that came before any release. That hides some races, and invents none.
void worker::note_ordering(std::uint32_t kind, bool is_fence) {
  m_has_read_atomically = m_has_read_atomically || (kind & abi::check_reads) != 0;
  if ((kind & abi::check_acquires) != 0 && (!is_fence || m_has_read_atomically))
    m_stamp |= acquired_flag;
  std::atomic<bool> &has_released = m_launch->by.command->has_released;
  if ((kind & abi::check_releases) != 0 && !has_released) has_released = true;
}

bool worker::is_ordered(cell earlier, cell mine) const {
  const cell group_items = cell{m_group_size} << item_shift;
  if (!plain_order{m_group_first, group_items, m_group.phase}.is_open(earlier, mine)) return true;
  if ((mine & acquired_flag) != 0 && m_launch->by.command->has_released) return true;
  if (m_sub_groups.empty() || earlier - m_group_first >= group_items) return false;
  const auto sub_group_of = [&](cell record) {
    return ((record - m_group_first) >> item_shift) / m_sub_group_size;
  };
  return sub_group_of(earlier) == sub_group_of(mine) &&
         (earlier & phase_mask) < m_sub_groups[sub_group_of(mine)].phase;
}

void worker::find_races(const page_cells &page, std::size_t index, std::size_t count, cell mine,
                        cell step, bool writes) const {
  for (const std::size_t end = index + count; index < end; ++index, mine += step)
    for (const std::vector<cell> *const plane : {&page.writes, &page.reads, &page.other_reads}) {
      const bool has_written = plane == &page.writes;
      const cell earlier = cells_in(*plane)[index];
      if ((writes || has_written) && !is_ordered(earlier, mine))
        report_race(touch_of(earlier, has_written), touch_of(mine, writes),
                    range_in(page, index << page.shift, std::size_t{1} << page.shift));
    }
}

/// An element counts only if none of it has been written, since the rest may be padding.
void worker::find_unwritten(const page_cells &page, std::size_t offset, std::size_t bytes,
                            cell mine, cell step) const {
  const std::size_t each = step != 0 ? std::size_t{1} << page.shift : bytes;
  for (const std::size_t end = offset + bytes; offset < end; offset += each, mine += step) {
    const cell *const writers = cells_in(page.writes) + (offset >> page.shift);
    if (page.is_local ? std::all_of(writers, writers + (each >> page.shift), std::logical_not())
                      : !std::memchr(page.written + offset, 1, each))
      return suspect_unwritten_read(touch_of(mine, false), range_in(page, offset, each));
  }
}

[[gnu::always_inline]] inline void worker::touch_cells(page_cells &page, std::size_t offset,
                                                       std::size_t bytes, cell mine, cell step,
                                                       std::uint32_t kind) {
  const std::size_t index = offset >> page.shift, count = bytes >> page.shift;
  const plain_order order{m_group_first, cell{m_group_size} << item_shift, m_group.phase};
  const bool writes = (kind & abi::check_writes) != 0;
  const bool needs_value =
      (kind & (abi::check_reads | abi::check_may_be_padding)) == abi::check_reads;
  const bool needs_writer = needs_value && page.is_local;
  page.note_touched(offset, bytes);

  const auto read_cells = [&](const std::vector<cell> &plane) {
    return writes && !plane.empty() ? plane.data() + index : nullptr;
  };
  const cell *const writers = cells_in(page.writes) + index;
  const cell *const readers = read_cells(page.reads), *const others = read_cells(page.other_reads);
  bool needs_a_look = false;
  if (count == 1)
    needs_a_look = order.is_open(*writers, mine) || (needs_writer && *writers == 0) ||
                   (readers && order.is_open(*readers, mine)) ||
                   (others && order.is_open(*others, mine));
  else if (!page.writes.empty() || readers || needs_writer)
    needs_a_look = is_any_open(writers, readers, others, count, mine, step, order, needs_writer);
  if (needs_a_look) [[unlikely]] {
    find_races(page, index, count, mine, step, writes);
    if (needs_writer) find_unwritten(page, offset, bytes, mine, step);
  }
  if (page.written) {
    if (needs_value && std::memchr(page.written + offset, 0, bytes))
      find_unwritten(page, offset, bytes, mine, step);
    if (writes) std::memset(page.written + offset, 1, bytes);
  }

  cell *const plane = page.open(writes ? page.writes : page.reads) + index;
  if (count == 1)
    (writes || !order.is_open(*plane, mine) ? *plane : page.open(page.other_reads)[index]) = mine;
  else if (writes)
    store_all(plane, count, mine, step);
  else if (replace_reads(plane, count, mine, step, order))
    store_all(page.open(page.other_reads) + index, count, mine, step);
}

[[gnu::noinline]] bool worker::touch_anywhere(std::uintptr_t address, std::size_t bytes, cell mine,
                                              std::uint32_t kind) {
  for (const std::size_t whole = bytes; bytes != 0;) {
    const std::size_t offset = address % page_bytes;
    const std::size_t part = std::min(bytes, page_bytes - offset);
    page_cells *page = m_cells.find(address);
    if (!page || !page->is_valid(offset, bytes)) {
      const verdict found = validate(address, bytes, touch_of(mine, kind & abi::check_writes));
      if (found != verdict::watch) return found == verdict::ignore;
      page = m_cells.find(address);
    }
    page->fit(offset, part);
    touch_cells(*page, offset, part, mine, 0,
                part == whole ? kind : kind | abi::check_may_be_padding);
    address += part;
    bytes -= part;
  }
  return true;
}

/// `count` work-items in a row touch elements in a row.
[[gnu::always_inline]] inline bool worker::touch_elements(std::uintptr_t address, std::size_t bytes,
                                                          unsigned count, cell mine,
                                                          std::uint32_t kind) {
  while (count != 0) {
    const std::size_t offset = address % page_bytes;
    page_cells *const page = m_cells.find(address);
    unsigned done = 1;
    if (page && bytes == std::size_t{1} << page->shift && (offset & (bytes - 1)) == 0 &&
        page->is_valid(offset, bytes)) [[likely]] {
      done = std::min<std::size_t>(count, (page->valid_last - offset) >> page->shift);
      touch_cells(*page, offset, done * bytes, mine, one_item, kind);
    } else if (!touch_anywhere(address, bytes, mine, kind)) {
      return false;
    }
    address += done * bytes;
    mine += done * one_item;
    count -= done;
  }
  return true;
}

[[gnu::always_inline]] inline bool worker::access(abi::check_site &site, std::uint64_t bytes,
                                                  std::uint64_t item, std::uint32_t lanes,
                                                  std::uintptr_t address, std::int64_t stride) {
  const std::uint32_t kind = site.kind;
  if ((kind & abi::check_atomic) != 0) note_ordering(kind, bytes == 0);
  if (bytes == 0 || lanes == 0) return true;
  const cell first =
      (make_cell(number_of(&site), kind) | m_stamp) + ((item + m_item_offset) << item_shift);

  // Two work-items at one address stand for all.
  if (stride == 0) lanes = (lanes & -lanes) | std::bit_floor(lanes);
  const bool is_dense = std::uint64_t(stride) == bytes;
  while (lanes != 0) {
    const unsigned lane = std::countr_zero(lanes);
    const unsigned count = is_dense ? std::countr_one(lanes >> lane) : 1;
    const std::uintptr_t where = stride == abi::check_stride_of_table
                                     // NOLINTNEXTLINE(performance-no-int-to-ptr)
                                     ? reinterpret_cast<const std::uintptr_t *>(address)[lane]
                                     : address + lane * stride;
    if (!touch_elements(where, bytes, count, first + lane * one_item, kind)) return false;
    lanes &= ~std::uint64_t{0} << (lane + count);
  }
  return true;
}

} // namespace sheaf::checker

using sheaf::abi::check_site;
using sheaf::checker::worker;

void __sheaf_check_items(check_site *site, std::uint64_t bytes, std::uint64_t item,
                         std::uint32_t lanes, const void *address, std::int64_t stride) noexcept {
  worker &self = *worker::current();
  if (!self.access(*site, bytes, item, lanes, reinterpret_cast<std::uintptr_t>(address), stride))
    self.abandon();
}

void __sheaf_check_arrive(check_site *site, std::uint64_t sub_group_size, std::uint64_t item,
                          std::uint32_t lanes, const void *, std::int64_t) noexcept {
  worker &self = *worker::current();
  if (lanes != 0 && !self.arrive(*site, sub_group_size, item, lanes)) self.abandon();
}

void __sheaf_check_depart(check_site *, std::uint64_t sub_group_size, std::uint64_t item,
                          std::uint32_t lanes, const void *, std::int64_t) noexcept {
  worker &self = *worker::current();
  if (lanes != 0 && !self.depart(sub_group_size, item + std::countr_zero(lanes))) self.abandon();
}

void __sheaf_check_outside(check_site *site, std::uint64_t item, sheaf::abi::checked_array kind,
                           std::uint32_t dimension, std::uint64_t index,
                           std::uint64_t extent) noexcept {
  worker &self = *worker::current();
  report_outside_array(self.touch_of(*site, item), kind, dimension, index, extent);
  self.abandon();
}
