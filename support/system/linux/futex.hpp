// The inline half of support/system/futex.hpp, which alone includes it.
#pragma once

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <ctime>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sheaf {

inline bool wait_on_word(const std::atomic<std::uint32_t> &word, std::uint32_t seen,
                         const timespec *limit) noexcept {
  return syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, limit, nullptr, 0) == 0 ||
         errno != ETIMEDOUT;
}

inline void wake_by_word(std::atomic<std::uint32_t> &word, int threads) noexcept {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads, nullptr, nullptr, 0);
}

} // namespace sheaf
