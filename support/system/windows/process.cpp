// A DLL's own exit handlers run only after Windows has ended all other threads, which is too late
// for finishing work. So handlers go into the C library's list, beside the program's own.
#include "support/system/process.hpp"

#include "support/process_wide.hpp"
#include "support/system/windows/win32.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <vector>

namespace sheaf {
namespace {

struct exit_handlers : process_wide<exit_handlers> {
  struct entry {
    exit_handler handler;
    void *data;
    /// The C library may ignore a handler that comes during `exit`, so it is not told of one.
    bool is_late;
  };

  /// The C library calls this once for each entry that it was told of.
  static int run_newest() {
    exit_handlers &all = get();
    all.has_begun = true;
    for (bool goes_on = true; goes_on;) {
      std::unique_lock lock(all.mutex);
      const entry newest = all.waiting.back();
      all.waiting.pop_back();
      lock.unlock();
      newest.handler(all.status, newest.data);
      goes_on = newest.is_late;
    }
    return 0;
  }

  std::mutex mutex;
  std::vector<entry> waiting;
  std::atomic<exit_handler> first = nullptr;
  std::atomic<int> status = 0;
  std::atomic<bool> has_begun = false;
};

void (*abrupt_end_handler)() = nullptr;
LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter = nullptr;

/// Threads and handlers outlive a FreeLibrary of the DLL that brought this one in.
[[gnu::constructor]] void stay_loaded() {
  HMODULE own = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t *>(&stay_loaded), &own);
}

} // namespace

int this_process_id() noexcept { return static_cast<int>(GetCurrentProcessId()); }

const char *program_name() noexcept {
  static std::array<wchar_t, 32768> path;
  static std::array<char, 3 * MAX_PATH> name;
  const std::wstring_view whole(path.data(), GetModuleFileNameW(nullptr, path.data(), path.size()));
  WideCharToMultiByte(CP_UTF8, 0, &path[whole.rfind(L'\\') + 1], -1, name.data(), name.size() - 1,
                      nullptr, nullptr);
  return name.data();
}

void in_forked_children(void (*)()) {}

bool at_exit(exit_handler handler, void *data) {
  exit_handlers &all = exit_handlers::get();
  const bool is_late = all.has_begun;
  {
    const std::lock_guard lock(all.mutex);
    all.waiting.push_back({handler, data, is_late});
  }
  return is_late || _onexit(exit_handlers::run_newest) != nullptr;
}

bool when_exit_begins(exit_handler handler) {
  exit_handlers::get().first = handler;
  return true;
}

void at_abrupt_end(void (*handler)()) {
  abrupt_end_handler = handler;
  if (const auto before = std::signal(SIGABRT, [](int) { abrupt_end_handler(); });
      before != SIG_DFL)
    std::signal(SIGABRT, before);
  earlier_filter = SetUnhandledExceptionFilter([](EXCEPTION_POINTERS *fault) -> LONG {
    const LONG verdict = earlier_filter ? earlier_filter(fault) : EXCEPTION_CONTINUE_SEARCH;
    if (verdict != EXCEPTION_CONTINUE_EXECUTION) abrupt_end_handler();
    return verdict;
  });
  // Ctrl-C ends the process through ExitProcess, which runs a DLL's destructors.
}

void end_process_now(int status) noexcept {
  TerminateProcess(GetCurrentProcess(), status);
  std::_Exit(status);
}

} // namespace sheaf

/// Called by the `exit` of start/exit.cpp, before the C library takes the lock that would keep
/// host tasks from making static objects.
extern "C" [[noreturn, gnu::visibility("default")]] void sheaf_exit(int status) {
  sheaf::exit_handlers &all = sheaf::exit_handlers::get();
  all.status = status;
  if (const sheaf::exit_handler first = all.first) first(status, nullptr);
  all.has_begun = true;
  std::exit(status);
}
