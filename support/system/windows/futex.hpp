// The Windows half of support/system/futex.hpp, which alone includes it.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>

namespace sheaf {

bool wait_on_word(const std::atomic<std::uint32_t> &word, std::uint32_t seen,
                  const timespec *limit) noexcept;
void wake_by_word(std::atomic<std::uint32_t> &word, int threads) noexcept;

} // namespace sheaf
