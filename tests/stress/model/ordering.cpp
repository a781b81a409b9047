#include "tests/stress/model/ordering.hpp"

#include <utility>

namespace model {
namespace {

/// Accessors conflict if their sub-buffers do, and everything else only if it shares a byte.
bool overlap(const store &whole, const window &a, const window &b) {
  if (whole.is_buffer())
    return a.first_row < b.first_row + b.rows && b.first_row < a.first_row + a.rows;
  for (std::size_t i = 0, j = 0; i < a.height && j < b.height;) {
    if (a.at(i, a.width) <= b.at(j, 0))
      ++i;
    else if (b.at(j, b.width) <= a.at(i, 0))
      ++j;
    else
      return true;
  }
  return false;
}

bool waits_for_queue(const step &subject) {
  return subject.what == action::wait_for_queue || subject.what == action::poll_queue ||
         (subject.what == action::barrier && subject.events.empty());
}

} // namespace

ordering::ordering(program &growing, stress::random &dice, std::optional<std::size_t> omission)
    : m_program(growing), m_dice(dice), m_omission(omission), m_threads(growing.threads) {}

bool ordering::may_release_early(const step &earlier, const step &next) const {
  if (!m_releases_early || next.what != action::release_store || !next.overwrites) return false;
  // A device's memory is safe from other platforms' queues only by the program's own care.
  const store &freed = m_program.stores[next.to.value().store];
  return freed.device == cpu_device || m_program.queues[earlier.queue.value()].device != cpu_device;
}

ordering::conflict_set ordering::conflicts_of(const step &earlier, const step &next) const {
  // An accessor takes its place in the order when it is opened.
  if (next.what == action::close_accessor ||
      (earlier.what == action::close_accessor && next.what != action::release_store))
    return {};

  conflict_set found;
  if (next.queue && next.queue == earlier.queue &&
      (earlier.what == action::create_queue || next.what == action::drop_queue))
    found.set(needs_return);

  const auto compare = [&](const std::optional<window> &a, const std::optional<window> &b) {
    if (!a || !b || a->store != b->store) return;
    const store &whole = m_program.stores[a->store];
    if (!overlap(whole, *a, *b)) return;
    const bool is_lifetime =
        earlier.what == action::create_store || next.what == action::release_store;
    // Such a buffer's destructor waits for its commands.
    if (next.what == action::release_store && whole.is_buffer() && whole.kind != memory::buffer)
      found.set(ordered_by_buffer);
    if (whole.is_buffer())
      found.set(is_lifetime ? needs_return : ordered_by_buffer);
    else
      found.set(!earlier.is_command() || may_release_early(earlier, next) ? needs_return
                                                                          : needs_completion);
  };
  compare(earlier.to, next.to);
  compare(earlier.to, next.from);
  compare(earlier.from, next.to);
  return found;
}

void ordering::follow(unsigned thread, std::size_t earlier) {
  knowledge &known = m_threads[thread];
  if (known.returned[earlier]) return;
  m_turns.push_back(earlier);
  known.returned |= m_records[earlier].after.returned;
  known.complete |= m_records[earlier].after.complete;
}

ordering::step_set ordering::before(const step &next) const {
  const knowledge &known = m_threads[next.thread];
  step_set result = known.complete;
  for (const std::size_t event : next.events) result |= m_records[event].implies;

  const bool follows_all = waits_for_queue(next) ||
                           (next.is_command() && m_program.queues[next.queue.value()].is_in_order);
  for (std::size_t number = m_records.size(); number-- != 0;) {
    const step &earlier = m_program.steps[number];
    if (!known.returned[number] || result[number]) continue;
    const bool by_queue = earlier.is_command() && earlier.queue == next.queue &&
                          (follows_all || (next.is_command() && earlier.what == action::barrier));
    // A failure spreads through a buffer only to the commands that need its contents.
    if (by_queue || (!m_program.expects_faults && conflicts_of(earlier, next)[ordered_by_buffer]))
      result |= m_records[number].implies;
  }
  return result;
}

void ordering::wait_for(unsigned thread, std::size_t earlier) {
  const std::size_t queue = m_program.steps[earlier].queue.value();
  if (!m_is_dropped[queue] && m_dice.one_in(2))
    return record_step({m_dice.pick({action::wait_for_queue, action::poll_queue}), thread, queue});

  step wait{.what = m_dice.pick({action::wait_for_event, action::poll_event}),
            .thread = thread,
            .events = {earlier}};
  for (std::size_t number = 0; number < earlier; ++number) {
    const step &other = m_program.steps[number];
    // Without a marker, which a fault may deny it, an event on another stream may report late.
    if (other.is_command() && m_records[earlier].implies[number] &&
        (!m_program.expects_faults ||
         (other.queue == queue && m_program.queues[queue].is_in_order)))
      wait.implied.push_back(number);
  }
  record_step(std::move(wait));
}

void ordering::order_after(step &next, std::size_t earlier) {
  if (!next.is_command() || (m_may_block && m_dice.one_in(6)))
    return wait_for(next.thread, earlier);
  if (!m_dice.one_in(4)) return next.events.push_back(earlier);
  step barrier{action::barrier, next.thread, next.queue};
  if (m_program.steps[earlier].queue != next.queue || m_dice.one_in(4)) barrier.events = {earlier};
  record_step(std::move(barrier));
}

void ordering::append(step next) {
  m_is_dropped.resize(m_program.queues.size());
  std::vector<std::size_t> racing;
  for (std::size_t number = m_records.size(); number-- != 0;) {
    const conflict_set found = conflicts_of(m_program.steps[number], next);
    if (found.any() || m_omission) follow(next.thread, number);
    if (found[needs_completion]) racing.push_back(number);
  }

  step_set ordered = before(next);
  std::optional<std::size_t> omitted;
  for (const std::size_t earlier : racing) {
    if (ordered[earlier]) continue;
    if (m_program.needed_orderings++ >= m_omission.value_or(SIZE_MAX) && !m_program.race &&
        !omitted) {
      omitted = earlier;
      continue;
    }
    order_after(next, earlier);
    ordered = before(next);
  }
  if (omitted && !ordered[*omitted]) m_program.race = {*omitted, m_records.size()};
  if (next.what == action::drop_queue) m_is_dropped[next.queue.value()] = true;
  record_step(std::move(next));
}

void ordering::begin_hold(unsigned thread) {
  for (std::size_t number = m_records.size(); number-- != 0;) follow(thread, number);
  m_may_block = false;
}

void ordering::record_step(step next) {
  const std::size_t number = m_records.size();
  knowledge &known = m_threads[next.thread];
  step_set implies = before(next);
  if (!next.is_command()) known.complete = implies;
  known.returned.set(number);
  m_records.push_back({known, implies.set(number)});

  for (const std::size_t event : next.events) m_program.steps[event].keeps_event = true;
  next.turns = std::exchange(m_turns, {});
  m_program.steps.push_back(std::move(next));
}

} // namespace model
