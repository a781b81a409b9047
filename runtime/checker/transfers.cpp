#include "runtime/checker/transfers.hpp"

#include "runtime/checker/faults.hpp"

#include <cstring>

namespace sheaf::checker {
namespace {

using backend::extent;
using backend::strided_memory;

std::uintptr_t row_of(const strided_memory &side, std::size_t row, std::size_t slice) {
  return reinterpret_cast<std::uintptr_t>(side.row(row, slice));
}

std::size_t span_of(const strided_memory &side, const extent &size) {
  return row_of(side, size.rows - 1, size.slices - 1) + size.row_bytes - row_of(side, 0, 0);
}

void record(const strided_memory &side, const extent &size, const standpoint &from, bool writes) {
  const run_list none;
  run_list runs;
  std::uintptr_t current = 0;
  const auto end_page = [&] {
    if (!runs.empty()) record_page(from, current, writes ? none : runs, writes ? runs : none);
    runs.clear();
  };
  size.for_each_row([&](std::size_t row, std::size_t slice) {
    for_each_page(row_of(side, row, slice), size.row_bytes,
                  [&](std::uintptr_t start, std::uint16_t first, std::uint16_t last) {
                    if (start != current || (!runs.empty() && first < runs.back().last)) end_page();
                    current = start;
                    runs.push_back({.first = first, .last = last});
                  });
  });
  end_page();
}

/// One side of a transfer. `owner` is null unless the side lies in a live allocation.
struct checked_side {
  checked_side(const strided_memory &side, const extent &size, const standpoint &from, verb how)
      : memory(side) {
    if (!side.first) return;
    const std::shared_ptr<allocation> found = owner_of(row_of(side, 0, 0));
    const touch use{from.by, unknown_site, how};
    const byte_range range{row_of(side, 0, 0), span_of(side, size), found.get()};
    if (found && found->is_freed) {
      report_freed_memory(use, from.knows, range);
    } else if (found && !found->holds(range.first, range.bytes)) {
      report_outside_allocation(use, range);
    } else {
      owner = found;
      record(side, size, from, how == verb::writes);
    }
  }

  unsigned char *written(std::size_t row, std::size_t slice) const {
    return owner && owner->written ? owner->written + (row_of(memory, row, slice) - owner->first)
                                   : nullptr;
  }

  const strided_memory &memory;
  std::shared_ptr<allocation> owner;
};

} // namespace

void watch(const transfer &subject) {
  for (const strided_memory *const side : {&subject.destination, &subject.source})
    if (side->first && side->kind == backend::memory_kind::pageable)
      watch_pages(row_of(*side, 0, 0), span_of(*side, subject.size));
}

void check(const transfer &subject, const standpoint &from) {
  const extent &size = subject.size;
  const checked_side source(subject.source, size, from, verb::reads);
  const checked_side destination(subject.destination, size, from, verb::writes);
  if (destination.written(0, 0)) {
    size.for_each_row([&](std::size_t row, std::size_t slice) {
      if (const unsigned char *const state = source.written(row, slice))
        std::memmove(destination.written(row, slice), state, size.row_bytes);
      else
        std::memset(destination.written(row, slice), 1, size.row_bytes);
    });
  } else if (source.written(0, 0)) {
    // Copying back an array with unwritten gaps is not a fault.
    bool has_any_value = false;
    size.for_each_row([&](std::size_t row, std::size_t slice) {
      has_any_value = has_any_value || std::memchr(source.written(row, slice), 1, size.row_bytes);
    });
    if (!has_any_value)
      suspect_unwritten_read({from.by, unknown_site, verb::reads},
                             {row_of(subject.source, 0, 0), size.row_bytes, source.owner.get()});
  }
}

bool check_against_free(const transfer &subject, const actor &by, const standpoint &freer,
                        std::uintptr_t first, std::size_t bytes) {
  for (const strided_memory *const side : {&subject.destination, &subject.source})
    if (const std::uintptr_t start = row_of(*side, 0, 0); start - first < bytes) {
      report_race({by, unknown_site, side == &subject.source ? verb::reads : verb::writes},
                  {freer.by, calling_site(), verb::frees}, {start, span_of(*side, subject.size)});
      return true;
    }
  return false;
}

} // namespace sheaf::checker
