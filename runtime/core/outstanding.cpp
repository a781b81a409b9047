#include "runtime/core/outstanding.hpp"

#include "runtime/core/device.hpp"

#include <algorithm>
#include <unordered_map>

namespace sheaf::core {
namespace {

struct ledger {
  std::mutex mutex;
  std::vector<device *> devices;
  std::map<std::uint64_t, command_ref> staging;
  std::unordered_map<const command *, std::uint64_t> numbers;
  std::uint64_t next_number = 1;

  static ledger &get() {
    static auto *const instance = new ledger;
    return *instance;
  }

  command_ref oldest_staging_below(std::uint64_t end) {
    const std::lock_guard lock(mutex);
    for (auto next = staging.begin(); next != staging.end() && next->first < end; ++next)
      if (next->second->is_held()) return next->second;
    return {};
  }
};

} // namespace

void note_device(device &used) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  all.devices.push_back(&used);
}

void note_staging(const command_ref &held) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  all.numbers.emplace(held.get(), all.next_number);
  all.staging.emplace_hint(all.staging.end(), all.next_number++, held);
}

void forget_staging(const command_ref &settled) {
  ledger &all = ledger::get();
  const std::lock_guard lock(all.mutex);
  all.staging.erase(all.numbers.extract(settled.get()).mapped());
}

work_in_flight::work_in_flight(const backend::platform *family) : m_family(family) {
  ledger &all = ledger::get();
  {
    const std::lock_guard lock(all.mutex);
    m_staging_end = all.staging.empty() ? 0 : all.next_number;
  }
  if (m_staging_end == 0) take_tails();
}

void work_in_flight::take_tails() {
  m_staging_end = 0;
  ledger &all = ledger::get();
  std::unique_lock lock(all.mutex);
  for (std::size_t i = 0; i < all.devices.size(); ++i) {
    device &next = *all.devices[i];
    if (m_family && &next.family != m_family) continue;
    lock.unlock();
    next.append_tails(m_tails);
    lock.lock();
  }
}

bool work_in_flight::poll() {
  if (m_staging_end != 0) {
    if (ledger::get().oldest_staging_below(m_staging_end)) return false;
    take_tails();
  }
  while (!m_tails.empty() && m_tails.back()->poll()) m_tails.pop_back();
  return m_tails.empty();
}

void work_in_flight::wait() {
  if (m_staging_end != 0) {
    while (const command_ref held = ledger::get().oldest_staging_below(m_staging_end))
      held->wait_while_held();
    take_tails();
  }
  for (const auto &tail : m_tails) tail->wait();
}

} // namespace sheaf::core
