#include "runtime/backends/cpu/crew.hpp"

#include "runtime/backends/interface/error.hpp"

namespace sheaf::backend::cpu {

std::shared_ptr<workspace> crew::prepare(unsigned helpers, std::size_t bytes) {
  const std::lock_guard lock(m_mutex);
  for (; m_threads < helpers; ++m_threads)
    if (!start_thread("sheaf-crew",
                      [this, number = m_threads + 1, round = m_round] { serve(number, round); },
                      {kernel_stack_bytes, m_cores}))
      throw error(failure::out_of_memory, "the system refuses a thread for each work-group");
  if (!m_memory || m_memory->size() < bytes) {
    // Launches that have yet to run keep the old block.
    auto larger = std::make_shared<workspace>();
    if (!larger->at_least(bytes))
      throw error(failure::out_of_memory, "there is no room to run all its work-groups at once");
    m_memory = std::move(larger);
  }
  return m_memory;
}

void crew::run(unsigned helpers, const std::function<void(unsigned)> &part) noexcept {
  const std::lock_guard turn(m_turn);
  std::unique_lock lock(m_mutex);
  SHEAF_ASSERT(helpers <= m_threads && m_running == 0);
  m_part = &part;
  m_wanted = m_running = helpers;
  ++m_round;
  lock.unlock();
  m_started.notify_all();
  part(0);
  lock.lock();
  m_finished.wait(lock, [&] { return m_running == 0; });
}

void crew::serve(unsigned number, std::uint64_t round) noexcept {
  for (std::unique_lock lock(m_mutex);;) {
    m_started.wait(lock, [&] { return m_round != round; });
    round = m_round;
    if (number > m_wanted) continue;
    lock.unlock();
    (*m_part)(number);
    lock.lock();
    if (--m_running == 0) m_finished.notify_one();
  }
}

} // namespace sheaf::backend::cpu
