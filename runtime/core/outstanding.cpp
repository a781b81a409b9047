#include "runtime/core/outstanding.hpp"

#include "runtime/core/device.hpp"
#include "runtime/core/scheduler.hpp"
#include "support/process_wide.hpp"

#include <algorithm>

namespace sheaf::core {
namespace {

struct ledger : process_wide<ledger> {
  std::mutex mutex;
  std::vector<device *> devices;
  std::map<moment, command_ref> held;
  /// How many of the held commands are not up to the user.
  std::size_t unaided = 0;

  /// `visit` runs outside the lock, since it may call a driver.
  template <class Visit> void for_each_device(const Visit &visit) {
    std::unique_lock lock(mutex);
    for (std::size_t i = 0; i < devices.size(); ++i) {
      device &next = *devices[i];
      lock.unlock();
      visit(next);
      lock.lock();
    }
  }
};

} // namespace

void note_device(device &used) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  all.devices.push_back(&used);
}

moment note_held(const command_ref &held) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  const moment noted = all.held.emplace_hint(all.held.end(), new_moment(), held)->first;
  if (!held->is_up_to_user) ++all.unaided;
  return noted;
}

void forget_held(moment noted) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  SHEAF_ASSERT(all.held.contains(noted));
  if (!all.held.extract(noted).mapped()->is_up_to_user) --all.unaided;
}

bool has_unaided_work() {
  ledger &all = ledger::get();
  // A command is forgotten only once it is on its timeline, so the timelines come second.
  if (const std::lock_guard lock(all.mutex); all.unaided != 0) return true;
  std::vector<std::shared_ptr<milestone>> tails;
  all.for_each_device([&](device &each) { each.append_tails(tails, 0); });
  return !std::ranges::all_of(tails, [](const std::shared_ptr<milestone> &tail) {
    if (!tail->poll()) tail->on()->drain_if_unattended();
    return tail->is_known_reached();
  });
}

void drain_all_timelines() {
  ledger::get().for_each_device([](device &each) { each.drain_idle_timelines(); });
}

work_in_flight::work_in_flight(const backend::platform *family, moment since)
    : m_family(family), m_since(since), m_next_held(since), m_last_held(latest_moment.load()),
      m_asker(running_command()) {
  if (!first_held()) take_tails();
}

command_ref work_in_flight::first_held() {
  if (m_has_tails) return {};
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  for (auto next = all.held.lower_bound(m_next_held);
       next != all.held.end() && next->first <= m_last_held; ++next) {
    m_next_held = next->first;
    if (next->second->is_held() && next->second.get() != m_asker) return next->second;
  }
  return {};
}

void work_in_flight::take_tails() {
  ledger::get().for_each_device([&](device &each) {
    if (!m_family || &each.family == m_family) each.append_tails(m_tails, m_since);
  });
  m_has_tails = true;
}

bool work_in_flight::poll() {
  if (first_held()) return false;
  if (!m_has_tails) take_tails();
  while (!m_tails.empty() && m_tails.back()->poll()) m_tails.pop_back();
  return m_tails.empty();
}

bool work_in_flight::wait_unless_up_to_user() {
  while (const command_ref held = first_held()) {
    if (held->is_up_to_user) return false;
    held->wait_while_held();
  }
  if (!m_has_tails) take_tails();
  for (const auto &tail : m_tails) tail->wait();
  return true;
}

} // namespace sheaf::core
