// Windows does not tell what a thread waits for, or whether its wait has a limit. So the waits that
// pass through this library keep a list.
#pragma once

#include "support/system/futex.hpp"
#include "support/system/threads.hpp"

#include <optional>

namespace sheaf {

/// In place of a wait for a thread that Windows has ended. Says so, and ends the process.
[[noreturn]] void end_for_lack_of_threads() noexcept;

/// Lives while its thread sleeps until another thread of the process changes `word`.
class endless_sleep {
public:
  endless_sleep(const futex_word &word, std::uint32_t seen) noexcept;
  endless_sleep(const endless_sleep &) = delete;
  endless_sleep &operator=(const endless_sleep &) = delete;
  ~endless_sleep();

  /// Tells the thread's sleep from all others. Nothing if it has none, or has been woken.
  static std::optional<std::uint64_t> number_of(thread_id thread) noexcept;

private:
  const futex_word &m_word;
  const std::uint32_t m_seen;
  const thread_id m_thread = this_thread_id();
  std::uint64_t m_number;
  endless_sleep *m_next;
  /// The pointer that points to this object.
  endless_sleep **m_link;
};

} // namespace sheaf
