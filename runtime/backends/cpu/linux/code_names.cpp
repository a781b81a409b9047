#include "runtime/backends/cpu/linux/code_names.hpp"

#include "support/system/linux/file_status.hpp"
#include "support/text.hpp"

#include <cstdint>
#include <mutex>

#include <fcntl.h>
#include <unistd.h>

// The layouts and the two names are those of gdb's "JIT Compilation Interface". The names are
// exported so that they survive stripping.
extern "C" {

struct sheaf_jit_entry {
  sheaf_jit_entry *next;
  sheaf_jit_entry *previous;
  const char *file;
  std::uint64_t file_bytes;
};

struct sheaf_jit_list {
  std::uint32_t version;
  std::uint32_t action;
  sheaf_jit_entry *changed;
  sheaf_jit_entry *first;
};

[[gnu::visibility("default")]] constinit sheaf_jit_list __jit_debug_descriptor{1, 0, nullptr,
                                                                               nullptr};

/// A debugger keeps a breakpoint here.
[[gnu::visibility("default"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}

/// This library's own list, even where the program has another JIT's under the same name.
[[gnu::alias("__jit_debug_descriptor")]] extern sheaf_jit_list own_jit_list;

} // extern "C"

namespace sheaf::backend::cpu {

void announce_to_debuggers(std::string_view loaded) {
  constexpr std::uint32_t no_action = 0, entry_added = 1;
  static constinit std::mutex mutex;
  const std::lock_guard lock(mutex);
  sheaf_jit_list &list = own_jit_list;
  auto *const added = new sheaf_jit_entry{list.first, nullptr, loaded.data(), loaded.size()};
  if (added->next) added->next->previous = added;
  list.first = list.changed = added;
  list.action = entry_added;
  __jit_debug_register_code();
  list.action = no_action;
}

void announce_to_perf(std::string_view code, std::string_view name) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const file map(open(path.c_str(),
                      O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                      S_IRUSR | S_IWUSR));
  // Anybody may have made a file of that name.
  if (!map || status_of(map).st_uid != geteuid() || status_of(map).st_nlink != 1) return;
  map.write(hex_text(reinterpret_cast<std::uintptr_t>(code.data())) + ' ' + hex_text(code.size()) +
            ' ' + std::string(name) + '\n');
}

} // namespace sheaf::backend::cpu
