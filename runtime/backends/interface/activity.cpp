#include "runtime/backends/interface/activity.hpp"

#include <algorithm>
#include <utility>

namespace sheaf::backend {

bool activity::is_idle() const {
  return std::ranges::all_of(
      m_streams, [](const counts *each) { return each->finished.load() >= each->begun.load(); });
}

void activity::when_idle(std::function<void()> release) noexcept {
  {
    const std::lock_guard lock(m_mutex);
    m_releases.push_back(std::move(release));
    m_has_releases.store(true);
  }
  release_if_idle();
}

void activity::release_if_idle() noexcept {
  if (!m_has_releases.load()) return;
  if_idle([this]() noexcept {
    m_has_releases.store(false);
    for (const auto &release : std::exchange(m_releases, {})) release();
  });
}

bool activity::release_now() noexcept {
  std::unique_lock lock(m_mutex);
  const auto releases = std::exchange(m_releases, {});
  m_has_releases.store(false);
  // The work that these releases wait for may need more commands before it can end.
  lock.unlock();
  for (const auto &release : releases) release();
  return !releases.empty();
}

stream_progress::stream_progress(activity &all) : m_all(all), m_state(std::make_shared<state>()) {
  const std::lock_guard lock(all.m_mutex);
  all.m_streams.push_back(m_state.get());
}

stream_progress::~stream_progress() {
  {
    const std::lock_guard lock(m_all.m_mutex);
    std::erase(m_all.m_streams, m_state.get());
  }
  m_all.release_if_idle();
}

stream_progress::command::command(stream_progress &line) : m_line(line) {
  line.m_state->begun.fetch_add(1);
  if (line.m_all.m_holder.load() != std::thread::id())
    const std::lock_guard wait(line.m_all.m_mutex);
}

void stream_progress::follow(const stream_progress &other, std::uint64_t position) {
  const std::lock_guard lock(m_state->mutex);
  link &latest = m_state->awaited[other.m_state.get()];
  if (latest.other.expired()) latest = {other.m_state, 0, 0};
  latest.own_position = m_state->begun.load();
  latest.other_position = std::max(latest.other_position, position);
}

bool stream_progress::is_alone() const {
  constexpr std::size_t most_streams = 64;
  const std::scoped_lock lock(m_all.m_mutex, m_state->mutex);
  return m_all.m_streams.size() <= most_streams &&
         std::ranges::all_of(m_all.m_streams, [&](const activity::counts *each) {
           const std::uint64_t begun = each->begun.load();
           if (each == m_state.get() || each->finished.load() >= begun) return true;
           const auto wait = m_state->awaited.find(each);
           return wait != m_state->awaited.end() && wait->second.other_position >= begun;
         });
}

void stream_progress::state::advance(std::uint64_t position) noexcept {
  std::uint64_t known = finished.load();
  do {
    if (known >= position) return;
  } while (!finished.compare_exchange_weak(known, position));

  for (;;) {
    std::unique_lock lock(mutex);
    const auto passed = std::ranges::find_if(
        awaited, [&](const auto &each) { return each.second.own_position <= position; });
    if (passed == awaited.end()) return;
    const link done = awaited.extract(passed).mapped();
    lock.unlock();
    if (const auto other = done.other.lock()) other->advance(done.other_position);
  }
}

void stream_progress::finished_up_to(std::uint64_t position) noexcept {
  m_state->advance(position);
  m_all.release_if_idle();
}

} // namespace sheaf::backend
