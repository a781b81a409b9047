// A worker's accesses. This is where a checked kernel spends its time.
#include "runtime/checker/worker.hpp"

#include <cstring>

namespace sheaf::checker {
namespace {

constinit const cell no_cells[page_bytes + page_cells::spare_cells]{};

const cell *cells_in(const std::vector<cell> &plane) {
  return plane.empty() ? no_cells : plane.data();
}

cell *cursor_in(std::vector<cell> &plane, std::size_t index) {
  return plane.empty() ? nullptr : plane.data() + index;
}

bool needs_value(std::uint32_t kind) {
  return (kind & (abi::check_reads | abi::check_may_be_padding)) == abi::check_reads;
}

/// An element of more cells than this takes the vector path.
constexpr std::size_t most_single_cells = 4;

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

[[gnu::always_inline]] inline plain_order worker::order_now() const {
  return {m_group_first, m_group_first + (cell{m_group_size} << item_shift) - 1, m_group.phase};
}

bool worker::is_ordered(cell earlier, cell mine) const {
  const cell group_items = cell{m_group_size} << item_shift;
  if (!order_now().is_open(earlier, mine)) return true;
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
  const plain_order order = order_now();
  const bool writes = (kind & abi::check_writes) != 0;
  const bool needs_writer = needs_value(kind) && page.is_local;
  const bool is_untouched = offset >= page.touched_last;
  page.note_touched(offset, bytes);

  const auto cursors = [&] {
    return plane_cursors{cursor_in(page.writes, index), cursor_in(page.reads, index),
                         cursor_in(page.other_reads, index)};
  };
  bool needs_a_look = needs_writer;
  if (writes) {
    if (!is_untouched)
      needs_a_look = writes_need_a_look(cursors(), count, mine, step, order, needs_writer);
  } else if (cell *const reads = page.open(page.reads) + index; is_untouched) {
    store_all(reads, count, mine, step);
  } else {
    const read_findings found = store_reads(cursors(), count, mine, step, order, needs_writer);
    if (found.need_other_plane) store_all(page.open(page.other_reads) + index, count, mine, step);
    needs_a_look = found.need_a_look;
  }
  if (needs_a_look) [[unlikely]] {
    find_races(page, index, count, mine, step, writes);
    if (needs_writer) find_unwritten(page, offset, bytes, mine, step);
  }
  if (page.written) {
    if (needs_value(kind) && std::memchr(page.written + offset, 0, bytes))
      find_unwritten(page, offset, bytes, mine, step);
    if (writes) std::memset(page.written + offset, 1, bytes);
  }
  if (writes) store_all(page.open(page.writes) + index, count, mine, step);
}

/// Touches one element of a few cells. Returns false, and has changed nothing, if the element needs
/// a closer look.
template <bool Writes>
[[gnu::always_inline]] inline bool
worker::touch_quickly(page_cells &page, std::size_t offset, std::size_t bytes, cell mine,
                      std::uint32_t kind, const plain_order &order) {
  const unsigned shift = page.shift;
  const std::size_t first = offset >> shift, count = bytes >> shift;
  if (!page.is_valid(offset, bytes) || unsigned(std::countr_zero(offset | bytes)) < shift ||
      count > most_single_cells || (Writes ? page.writes : page.reads).empty())
    return false;
  if (page.written && needs_value(kind) && page.written[offset] == 0) return false;

  const bool needs_writer = page.is_local && needs_value(kind);
  if (Writes || !page.writes.empty()) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::size_t index = first; index < first + count; ++index) {
      const cell writer = page.writes[index];
      if (writer == 0 ? needs_writer : order.is_open(writer, mine)) return false;
      if (Writes && !page.reads.empty() &&
          (order.is_open(page.reads[index], mine) ||
           (!page.other_reads.empty() && order.is_open(page.other_reads[index], mine))))
        return false;
    }
  } else if (needs_writer) {
    return false;
  }

  page.note_touched(offset, bytes);
  if (Writes && page.written) std::memset(page.written + offset, 1, bytes);
#pragma clang loop vectorize(disable) unroll(disable)
  for (std::size_t index = first; index < first + count; ++index)
    if (Writes)
      page.writes[index] = mine;
    else if (order.is_open(page.reads[index], mine))
      page.open(page.other_reads)[index] = mine;
    else
      page.reads[index] = mine;
  return true;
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

/// Handles each lane by itself. `first` is the cell of lane 0.
template <bool Writes>
[[gnu::noinline]] bool worker::touch_scattered(std::uintptr_t address, std::int64_t stride,
                                               std::size_t bytes, std::uint32_t lanes, cell first,
                                               std::uint32_t kind) {
  const plain_order order = order_now();
  page_cells *page = nullptr;
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    const std::uintptr_t where = stride == abi::check_stride_of_table
                                     // NOLINTNEXTLINE(performance-no-int-to-ptr)
                                     ? reinterpret_cast<const std::uintptr_t *>(address)[lane]
                                     : address + lane * stride;
    if (!page || where - page->start >= page_bytes) page = m_cells.find(where);
    const cell mine = first + lane * one_item;
    if (page && touch_quickly<Writes>(*page, where % page_bytes, bytes, mine, kind, order))
        [[likely]]
      continue;
    if (!touch_anywhere(where, bytes, mine, kind)) return false;
  }
  return true;
}

/// Work-items in a row touch elements in a row. Removes the lanes that it has handled from `lanes`.
[[gnu::noinline]] bool worker::touch_dense(std::uintptr_t address, std::size_t bytes,
                                           std::uint32_t &lanes, cell first, std::uint32_t kind) {
  while (lanes != 0) {
    const unsigned lane = std::countr_zero(lanes);
    const std::uintptr_t where = address + lane * bytes;
    const std::size_t offset = where % page_bytes;
    const cell mine = first + lane * one_item;
    page_cells *const page = m_cells.find(where);
    unsigned done = 1;
    if (page && bytes == std::size_t{1} << page->shift && (offset & (bytes - 1)) == 0 &&
        page->is_valid(offset, bytes)) [[likely]] {
      done = std::min<std::size_t>(std::countr_one(lanes >> lane),
                                   (page->valid_last - offset) >> page->shift);
      touch_cells(*page, offset, done * bytes, mine, one_item, kind);
    } else if (page && bytes > std::size_t{1} << page->shift) {
      return true;
    } else if (!touch_anywhere(where, bytes, mine, kind)) {
      return false;
    }
    lanes &= ~std::uint64_t{0} << (lane + done);
  }
  return true;
}

[[gnu::always_inline]] inline bool worker::access(abi::check_site &site, std::uint64_t bytes,
                                                  std::uint64_t item, std::uint32_t lanes,
                                                  std::uintptr_t address, std::int64_t stride) {
  const std::uint32_t kind = site.kind;
  if ((kind & abi::check_atomic) != 0) note_ordering(kind, bytes == 0);
  if (bytes == 0 || lanes == 0) return true;
  const site_number where = number_of(&site);
  if ((kind & (abi::check_writes | abi::check_atomic)) == 0 &&
      stride != abi::check_stride_of_table &&
      m_repeated.adds_nothing({address, stride, bytes, lanes, where}, item))
    return true;
  const cell first = (make_cell(where, kind) | m_stamp) + ((item + m_item_offset) << item_shift);

  // Two work-items at one address stand for all.
  if (stride == 0) lanes = (lanes & -lanes) | std::bit_floor(lanes);
  if (std::uint64_t(stride) == bytes && !touch_dense(address, bytes, lanes, first, kind))
    return false;
  if (lanes == 0) return true;
  return (kind & abi::check_writes) != 0
             ? touch_scattered<true>(address, stride, bytes, lanes, first, kind)
             : touch_scattered<false>(address, stride, bytes, lanes, first, kind);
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
