#include "support/system/thread_states.hpp"

#include "support/system/windows/endless_sleep.hpp"
#include "support/system/windows/win32.hpp"

#include <memory>

namespace sheaf {
namespace {

constinit SRWLOCK sleeps_lock = SRWLOCK_INIT;
constinit endless_sleep *newest_sleep = nullptr;
constinit std::uint64_t sleeps_begun = 0;

auto *const describe =
    system_function<HRESULT(HANDLE, wchar_t **)>(L"kernelbase.dll", "GetThreadDescription");

file open_thread(thread_id thread) {
  return own_handle(OpenThread(THREAD_QUERY_INFORMATION, FALSE, thread));
}

/// Grows while the thread runs. Without a count of cycles, it grows only at the clock's ticks.
std::uint64_t progress_of(const file &thread) {
  if (ULONG64 cycles = 0; QueryThreadCycleTime(handle_of(thread), &cycles)) return cycles;
  FILETIME start{}, end{}, kernel{}, user{};
  GetThreadTimes(handle_of(thread), &start, &end, &kernel, &user);
  return std::uint64_t{kernel.dwLowDateTime} + user.dwLowDateTime;
}

} // namespace

endless_sleep::endless_sleep(const futex_word &word, std::uint32_t seen) noexcept
    : m_word(word), m_seen(seen), m_link(&newest_sleep) {
  AcquireSRWLockExclusive(&sleeps_lock);
  m_number = ++sleeps_begun;
  m_next = std::exchange(newest_sleep, this);
  if (m_next) m_next->m_link = &m_next;
  ReleaseSRWLockExclusive(&sleeps_lock);
}

endless_sleep::~endless_sleep() {
  AcquireSRWLockExclusive(&sleeps_lock);
  *m_link = m_next;
  if (m_next) m_next->m_link = m_link;
  ReleaseSRWLockExclusive(&sleeps_lock);
}

std::optional<std::uint64_t> endless_sleep::number_of(thread_id thread) noexcept {
  std::optional<std::uint64_t> found;
  AcquireSRWLockExclusive(&sleeps_lock);
  for (const endless_sleep *each = newest_sleep; each; each = each->m_next)
    if (each->m_thread == thread && each->m_word.load() == each->m_seen) found = each->m_number;
  ReleaseSRWLockExclusive(&sleeps_lock);
  return found;
}

std::string name_of_thread(thread_id thread) {
  const file open = open_thread(thread);
  wchar_t *text = nullptr;
  if (!describe || !open || FAILED(describe(handle_of(open), &text))) return {};
  const std::unique_ptr<void, decltype(&LocalFree)> cleanup(text, LocalFree);
  return to_utf8(text);
}

bool is_asleep(thread_id thread) {
  const file open = open_thread(thread);
  if (!open) return false;
  const std::uint64_t before = progress_of(open);
  Sleep(1);
  return progress_of(open) == before;
}

bool is_resting(thread_id thread) { return is_asleep(thread); }

std::optional<std::string> endless_sleep_of(thread_id thread) {
  const std::optional<std::uint64_t> number = endless_sleep::number_of(thread);
  return number ? std::optional(std::to_string(*number)) : std::nullopt;
}

} // namespace sheaf
