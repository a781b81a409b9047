#include "runtime/checker/window.hpp"

#include "runtime/checker/cell_vectors.hpp"

namespace sheaf::checker {
namespace {

constexpr std::size_t most_spare_pages = 512;

/// Returns how many bytes the runs cover.
std::size_t make_runs(const page_cells &page, const std::vector<cell> &plane,
                      std::uint64_t first_item, run_list &runs) {
  constexpr std::int64_t longest_step = std::int64_t{1} << (run::step_bits - 1);
  runs.clear();
  if (plane.empty()) return 0;
  const auto at = [cells = plane.data()](std::size_t index) { return cells[index] & ~phase_mask; };
  const std::size_t end = page.touched_last >> page.shift;
  const auto end_of_series = [&](std::size_t index, cell expected, cell rise) {
    // Most series are very short or very long.
    for (std::size_t length = 0; index < end && at(index) == expected; ++index, expected += rise)
      if (++length == page_cells::spare_cells) {
        const std::size_t more =
            length_of_series(&plane[index + 1], end - index - 1, expected + rise, rise);
        index += more;
        expected += more * rise;
      }
    return index;
  };
  std::size_t covered = 0;
  for (std::size_t index = page.touched_first >> page.shift; index < end;) {
    const cell head = at(index);
    const std::size_t first = index++;
    if (head == 0) {
      index = end_of_series(index, 0, 0);
      continue;
    }

    const cell difference = at(index) - head;
    std::int64_t step = std::int64_t(difference) >> item_shift;
    if (difference % one_item != 0 || std::abs(step) >= longest_step)
      step = 0;
    else
      index = end_of_series(index, head + difference, difference);
    runs.push_back({.first = std::uint16_t(first << page.shift),
                    .last = std::uint16_t(index << page.shift),
                    .site = site_in(head),
                    .shift = page.shift,
                    .is_atomic = (head & atomic_flag) != 0,
                    .follows_acquire = (head & acquired_flag) != 0,
                    .item = std::int64_t(first_item + (head >> item_shift)),
                    .step = step});
    covered += (index - first) << page.shift;
  }
  return covered;
}

} // namespace

void page_cells::clear() {
  for (std::vector<cell> *const plane : {&writes, &reads, &other_reads}) plane->clear();
  touched_first = page_bytes;
  touched_last = 0;
}

void page_cells::split(unsigned finer_shift) {
  const std::size_t count = page_bytes >> finer_shift;
  for (std::vector<cell> *const plane : {&writes, &reads, &other_reads}) {
    if (plane->empty()) continue;
    plane->resize(count + spare_cells);
    for (std::size_t index = count; index-- != 0;)
      (*plane)[index] = (*plane)[index >> (shift - finer_shift)];
  }
  shift = finer_shift;
}

void window::insert(page_cells &added) noexcept {
  std::size_t slot = slot_of(added.start);
  while (m_slots[slot]) slot = (slot + 1) & (m_slots.size() - 1);
  m_slots[slot] = &added;
}

page_cells &window::admit(std::uintptr_t address, std::uintptr_t first, std::uintptr_t last) {
  page_cells *page = find(address);
  if (!page) {
    if (4 * m_used >= m_slots.size()) {
      m_slots.assign(4 * m_slots.size(), nullptr);
      for (const auto &each : pages()) insert(*each);
    }
    if (m_used == m_pages.size()) m_pages.push_back(std::make_unique<page_cells>());
    page = m_pages[m_used++].get();
    page->start = address & ~(page_bytes - 1);
    page->shift = page_cells::widest_shift;
    page->is_local = false;
    page->written = nullptr;
    insert(*page);
  }
  page->valid_first = std::max(first, page->start) - page->start;
  page->valid_last = std::min(last, page->start + page_bytes) - page->start;
  return *page;
}

std::size_t window::commit(const standpoint &from, std::uint64_t first_item) {
  if (m_used == 0) return 0;
  std::size_t covered = 0;
  run_list reads, writes;
  for (const auto &page : pages()) {
    if (!page->is_local) {
      covered += make_runs(*page, page->reads, first_item, reads) +
                 make_runs(*page, page->writes, first_item, writes);
      record_page(from, page->start, reads, writes);
    }
    page->clear();
    page->owner.reset();
  }
  m_slots.assign(std::min(m_slots.size(), std::bit_ceil(16 * m_used)), nullptr);
  m_used = 0;
  if (m_pages.size() > most_spare_pages) m_pages.resize(most_spare_pages);
  return covered;
}

} // namespace sheaf::checker
