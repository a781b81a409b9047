#include "runtime/checker/history.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/faults.hpp"

namespace sheaf::checker {
namespace {

/// Beyond this many layers in a page, the oldest are dropped. That can hide faults, but invents
/// none.
constexpr std::size_t most_layers = 256;

bool precedes(const actor &earlier, const standpoint &from) {
  return (earlier.is_host() && earlier.thread.line == from.by.thread.line) ||
         earlier.is_known_to(from.knows);
}

/// The line of the host's thread that acts, directly or through MPI. Zero for a command.
std::uint64_t thread_behind(const actor &subject) {
  if (!subject.command) return subject.thread.line;
  return subject.is_message() && !subject.command->is_from_host_task ? subject.command->submitter
                                                                     : 0;
}

bool can_conflict(const actor &a, const actor &b) {
  // Races among the host's own threads are ThreadSanitizer's business.
  if (thread_behind(a) != 0 && thread_behind(b) != 0)
    return thread_behind(a) == thread_behind(b) && a.command != b.command;
  if (a.command == b.command && a.command->dimensions == 0) return false;
  if (!threads_are_unseen()) return true;
  // Only the order within one thread is then certain.
  const auto is_seen = [](const actor &host, const actor &other) {
    return !host.is_host() || (!other.is_host() && other.command->submitter == host.thread.line);
  };
  return is_seen(a, b) && is_seen(b, a);
}

bool has_released(const actor &subject) {
  return (subject.is_host() ? host_has_released : subject.command->has_released).load();
}

bool is_excused(const actor &subject, const run &what, const actor &other) {
  return (what.follows_acquire && !(subject.is_host() && other.is_host()) && has_released(other)) ||
         (what.frees && other.command && other.command->owns_memory);
}

void find_races(const page &where, std::uintptr_t start, const layer &earlier, const actor &by,
                const run_list &runs, bool writes) {
  std::pair<site_number, site_number> reported;
  for_each_overlap(earlier.runs, runs, [&](const run &a, const run &b) {
    const std::pair<site_number, site_number> sites(site_number{a.site}, site_number{b.site});
    if ((a.is_atomic && b.is_atomic) || sites == reported || is_excused(earlier.by, a, by) ||
        is_excused(by, b, earlier.by))
      return;
    reported = sites;
    const std::size_t first = std::max(a.first, b.first);
    const auto touch_of = [&](const actor &who, const run &what, bool does_write) {
      const verb how = what.frees ? verb::frees : does_write ? verb::writes : verb::reads;
      return touch{who, what.site, how, std::uint64_t(what.item_at(first))};
    };
    std::size_t last = std::min(a.last, b.last);
    for (const run *each : {&a, &b})
      if (each->step != 0) last = std::min(last, ((first >> each->shift) + 1) << each->shift);
    report_race(touch_of(earlier.by, a, earlier.writes), touch_of(by, b, writes),
                {start + first, last - first, where.owner.get()});
  });
}

void add_layer(std::vector<layer> &layers, const standpoint &from, const run_list &runs,
               bool writes) {
  if (runs.empty()) return;
  for (layer &each : layers)
    if (each.writes == writes && each.by == from.by) return overlay(each.runs, runs);

  if (layers.size() >= most_layers) {
    const auto settled =
        std::ranges::find_if(layers, [&](const layer &each) { return precedes(each.by, from); });
    layers.erase(settled != layers.end() ? settled : layers.begin());
  }
  layers.push_back({from.by, writes, runs});
}

bool may_overlap(const run_list &a, const run_list &b) {
  return !b.empty() && a.front().first < b.back().last && b.front().first < a.back().last;
}

void drop_empty(std::vector<layer> &layers) {
  std::erase_if(layers, [](const layer &each) { return each.runs.empty(); });
}

} // namespace

void record_page(const standpoint &from, std::uintptr_t start, const run_list &reads,
                 const run_list &writes) {
  page &where = page_at(start);
  const auto lock = lock_page(start);
  std::vector<layer> &layers = where.recorded().layers;
  for (layer &earlier : layers) {
    if (!may_overlap(earlier.runs, writes) && !may_overlap(earlier.runs, reads)) continue;
    if (precedes(earlier.by, from)) {
      // Whatever would race with the earlier access will race with the later access too.
      subtract(earlier.runs, writes, true);
      if (!earlier.writes) subtract(earlier.runs, reads, true);
    } else if (can_conflict(earlier.by, from.by)) {
      find_races(where, start, earlier, from.by, writes, true);
      if (earlier.writes) find_races(where, start, earlier, from.by, reads, false);
    }
  }
  drop_empty(layers);
  add_layer(layers, from, reads, false);
  add_layer(layers, from, writes, true);
}

void record_range(const standpoint &from, std::uintptr_t first, std::size_t bytes, run like,
                  bool writes) {
  const run_list none;
  run_list one(1);
  for_each_page(first, bytes, [&](std::uintptr_t start, std::uint16_t begin, std::uint16_t end) {
    like.first = begin;
    like.last = end;
    one[0] = like;
    record_page(from, start, writes ? none : one, writes ? one : none);
  });
}

void forget_range(std::uintptr_t first, std::size_t bytes) {
  for_each_page(first, bytes, [](std::uintptr_t start, std::uint16_t begin, std::uint16_t end) {
    page *const where = find_page(start);
    if (!where) return;
    const bool is_whole = std::size_t(end - begin) == page_bytes;
    if (is_whole && where->is_watched) where->is_watched = false;
    if (!where->has_history) return;

    const auto lock = lock_page(start);
    auto &[layers, released] = where->recorded();
    for (layer &each : layers) subtract(each.runs, {{.first = begin, .last = end}}, false);
    drop_empty(layers);
    released.erase(released.lower_bound(begin), released.lower_bound(end));
    if (!layers.empty() || !released.empty()) return;
    where->history.reset();
    where->has_history = false;
  });
}

bool has_history(std::uintptr_t first, std::size_t bytes) noexcept {
  bool found = false;
  for_each_page(first, bytes, [&](std::uintptr_t start, std::uint16_t, std::uint16_t) {
    const page *const where = find_page(start);
    found = found || (where && (where->has_history || where->is_watched));
  });
  return found;
}

} // namespace sheaf::checker
