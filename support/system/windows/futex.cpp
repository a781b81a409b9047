#include "support/system/futex.hpp"

#include "support/system/process.hpp"
#include "support/system/threads.hpp"
#include "support/system/windows/endless_sleep.hpp"
#include "support/system/windows/win32.hpp"

#include <cstdlib>

namespace sheaf {
namespace {

bool wait_for(const futex_word &word, std::uint32_t seen, DWORD milliseconds) {
  return WaitOnAddress(const_cast<futex_word *>(&word), &seen, sizeof seen, milliseconds) ||
         GetLastError() != ERROR_TIMEOUT;
}

} // namespace

void end_for_lack_of_threads() noexcept {
  write_to_standard_error("sheaf: a DLL's static object waits for work whose thread Windows has "
                          "already ended. Wait for that work before the program exits\n");
  end_process_now(EXIT_FAILURE);
}

bool wait_on_word(const futex_word &word, std::uint32_t seen, const timespec *limit) noexcept {
  if (limit)
    return wait_for(word, seen, limit->tv_sec * 1000 + (limit->tv_nsec + 999'999) / 1'000'000);
  if (other_threads_are_gone() && word.load() == seen) end_for_lack_of_threads();
  const endless_sleep noted(word, seen);
  return wait_for(word, seen, INFINITE);
}

void wake_by_word(futex_word &word, int threads) noexcept {
  if (other_threads_are_gone()) return;
  if (threads == INT_MAX) return WakeByAddressAll(&word);
  while (threads-- > 0) WakeByAddressSingle(&word);
}

} // namespace sheaf
