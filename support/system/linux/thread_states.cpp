#include "support/system/thread_states.hpp"

#include "support/system/linux/system_files.hpp"
#include "support/text.hpp"

#include <fstream>

#include <linux/futex.h>
#include <sys/syscall.h>

namespace sheaf {
namespace {

std::string read_about(thread_id thread, const char *topic) {
  return read_start("/proc/self/task/" + std::to_string(thread) + '/' + topic);
}

bool is_in_private_mapping(std::uintptr_t address) {
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    // As in "7f00-7f80 rw-p ...".
    char *rest = nullptr;
    const std::uintptr_t first = std::strtoull(line.c_str(), &rest, 16);
    const std::uintptr_t last = std::strtoull(rest + 1, &rest, 16);
    if (first <= address && address < last) return rest[4] == 'p';
  }
  return false;
}

/// `call` is a thread's system call, as proc(5) shows it: the number, then the arguments in hex.
bool only_own_threads_can_end(const std::string &call) {
  const std::vector<std::string_view> words = split(call, ' ');
  if (words.size() < 5 || whole_number<long>(words[0]) != SYS_futex) return false;
  const auto argument = [&](int index) {
    return std::strtoull(std::string(words[index]).c_str(), nullptr, 16);
  };
  const auto address = argument(1), operation = argument(2), timeout = argument(4);
  // Joins and futures do not set the private flag, though no other process can reach their futexes.
  return timeout == 0 && ((operation & FUTEX_PRIVATE_FLAG) != 0 || is_in_private_mapping(address));
}

} // namespace

std::string name_of_thread(thread_id thread) {
  return std::string(trimmed(read_about(thread, "comm")));
}

bool is_asleep(thread_id thread) {
  // The state follows the name, which is in parentheses.
  return read_about(thread, "stat").find(") S ") != std::string::npos;
}

bool is_resting(thread_id thread) {
  const std::uint64_t number = positive_number(read_about(thread, "syscall"));
  return number == SYS_futex || number == SYS_clock_nanosleep || number == SYS_wait4;
}

std::optional<std::string> endless_sleep_of(thread_id thread) {
  if (!only_own_threads_can_end(read_about(thread, "syscall"))) return std::nullopt;
  const std::string status = read_about(thread, "status");
  const std::size_t switches = status.find("voluntary_ctxt_switches");
  if (switches == status.npos) return std::nullopt;
  return status.substr(switches);
}

} // namespace sheaf
