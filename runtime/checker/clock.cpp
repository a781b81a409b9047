#include "runtime/checker/clock.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace sheaf::checker {
namespace {

/// More queues or host tasks than a program is likely to end between two waits.
constexpr std::size_t most_spare_lines = 16384;

constexpr auto key_of = [](const epoch &step) { return std::pair(step.line, step.chain); };

} // namespace

std::uint64_t new_line() noexcept {
  static std::atomic<std::uint64_t> count;
  return ++count;
}

bool clock::knows(const epoch &step) const noexcept {
  const auto reaches = [&](std::uint64_t chain) {
    const std::pair key(step.line, chain);
    const auto found = std::ranges::lower_bound(m_entries, key, {}, key_of);
    return found != m_entries.end() && key_of(*found) == key && found->serial >= step.serial;
  };
  return reaches(0) || (step.chain != 0 && reaches(step.chain));
}

bool clock::covers(const clock &other) const noexcept {
  return std::ranges::all_of(other.m_entries, [&](const epoch &step) { return knows(step); });
}

void clock::learn(const epoch &step) {
  if (step.line == 0 || step.serial == 0) return;
  const auto found = std::ranges::lower_bound(m_entries, key_of(step), {}, key_of);
  if (found != m_entries.end() && key_of(*found) == key_of(step))
    found->serial = std::max(found->serial, step.serial);
  else
    m_entries.insert(found, step);
  drop_what_lines_cover();
}

void clock::learn(const clock &other) {
  if (covers(other)) return;
  std::vector<epoch> both(m_entries.size() + other.m_entries.size());
  std::ranges::merge(m_entries, other.m_entries, both.begin(), {}, key_of, key_of);
  m_entries.clear();
  for (const epoch &step : both)
    if (!m_entries.empty() && key_of(m_entries.back()) == key_of(step))
      m_entries.back().serial = std::max(m_entries.back().serial, step.serial);
    else
      m_entries.push_back(step);
  drop_what_lines_cover();
}

void clock::forget_line(std::uint64_t line) {
  std::erase_if(m_entries, [&](const epoch &step) { return step.line == line; });
}

void clock::drop_what_lines_cover() {
  std::size_t kept = 0;
  epoch *whole = nullptr;
  for (epoch step : m_entries) {
    if (whole && whole->line != step.line) whole = nullptr;
    if (!whole && step.chain == 1 && step.serial == 1) step.chain = 0;
    // To know a chain is to know its first step, which may be the next step of the whole line.
    if (whole && step.chain == whole->serial + 1) ++whole->serial;
    if (whole && step.serial <= whole->serial) continue;
    m_entries[kept] = step;
    if (step.chain == 0) whole = &m_entries[kept];
    ++kept;
  }
  m_entries.resize(kept);
}

epoch spare_lines::take(const clock &knows) {
  const std::lock_guard lock(m_mutex);
  const auto known =
      std::ranges::find_if(m_spares, [&](const spare &each) { return knows.knows(each.end); });
  if (known == m_spares.end()) return {.line = new_line()};
  const epoch last = known->last;
  m_spares.erase(known);
  return last;
}

void spare_lines::give_back(const epoch &last, const epoch &end) {
  const std::lock_guard lock(m_mutex);
  if (m_spares.size() == most_spare_lines) m_spares.pop_front();
  m_spares.push_back({last, end});
}

} // namespace sheaf::checker
