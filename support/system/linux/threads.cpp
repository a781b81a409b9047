#include "support/system/threads.hpp"

#include "support/system/thread_end.hpp"
#include "support/text.hpp"

#include <array>
#include <bit>
#include <csignal>
#include <memory>

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

namespace sheaf {
namespace {

class core_mask {
public:
  core_mask() = default;
  explicit core_mask(std::span<const unsigned> cores) {
    for (const unsigned core : cores) add(core);
  }

  void add(unsigned core) { CPU_SET_S(core, sizeof m_sets, m_sets.data()); }

  /// Zero stands for the calling thread.
  void add_cores_of(pid_t thread) {
    core_mask own;
    if (sched_getaffinity(thread, sizeof m_sets, own.m_sets.data()) == 0)
      CPU_OR_S(sizeof m_sets, m_sets.data(), m_sets.data(), own.m_sets.data());
  }

  void confine_this_thread() const { sched_setaffinity(0, sizeof m_sets, m_sets.data()); }

  std::vector<unsigned> numbers() const {
    std::vector<unsigned> found;
    const std::size_t count = CPU_COUNT_S(sizeof m_sets, m_sets.data());
    for (unsigned core = 0; found.size() < count; ++core)
      if (CPU_ISSET_S(core, sizeof m_sets, m_sets.data())) found.push_back(core);
    return found;
  }

private:
  std::array<cpu_set_t, 8> m_sets{};
};

/// The system keeps no mask for a process, so this mask is taken before `main` can pin a thread.
const core_mask cores_at_load = []() noexcept {
  core_mask mask;
  mask.add_cores_of(0);
  return mask;
}();

/// GNU OpenMP pins the first thread as soon as it is loaded. Its places keep the mask from before.
void add_places_of_gnu_openmp(core_mask &mask) {
  void *const library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return;
  const auto count_places = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto count_cores =
      reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list_cores =
      reinterpret_cast<void (*)(int, int *)>(dlsym(library, "omp_get_place_proc_ids"));
  for (int place = 0; count_places && place < count_places(); ++place) {
    std::vector<int> cores(count_cores(place));
    list_cores(place, cores.data());
    for (const int core : cores) mask.add(core);
  }
  dlclose(library);
}

std::vector<unsigned> find_process_cores() {
  core_mask mask = cores_at_load;
  if (std::ssize(mask.numbers()) < sysconf(_SC_NPROCESSORS_ONLN)) {
    // Sheaf may have been loaded by a thread that was already pinned.
    for (const pid_t thread : thread_ids()) mask.add_cores_of(thread);
    add_places_of_gnu_openmp(mask);
  }
  std::vector<unsigned> found = mask.numbers();
  return found.empty() ? std::vector{0U} : found;
}

struct thread_start {
  const char *name;
  std::function<void()> body;
  core_mask cores;
  sigset_t programs_signals;
};

thread_local const thread_start *t_start = nullptr;

/// A process that a host task forks is the program's, and must not be deaf to signals.
void restore_signals_in_child() {
  if (t_start) pthread_sigmask(SIG_SETMASK, &t_start->programs_signals, nullptr);
}

void *run_thread(void *argument) {
  const std::unique_ptr<thread_start> start(static_cast<thread_start *>(argument));
  t_start = start.get();
  pthread_setname_np(pthread_self(), start->name);
  start->cores.confine_this_thread();
  start->body();
  t_start = nullptr;
  return nullptr;
}

} // namespace

const std::vector<unsigned> &process_cores() {
  static const auto *const cores = new std::vector(find_process_cores());
  return *cores;
}

thread_id this_thread_id() noexcept { return gettid(); }

bool is_main_thread() noexcept { return gettid() == getpid(); }

std::vector<thread_id> thread_ids() {
  std::vector<thread_id> found;
  const std::unique_ptr<DIR, int (*)(DIR *)> folder(opendir("/proc/self/task"), closedir);
  while (const dirent *const entry = folder ? readdir(folder.get()) : nullptr)
    if (const auto id = whole_number<pid_t>(entry->d_name)) found.push_back(*id);
  return found;
}

bool start_thread(const char *name, std::function<void()> body, thread_options options) {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, restore_signals_in_child);
  sigset_t own_signals;
  pthread_sigmask(SIG_BLOCK, nullptr, &own_signals);
  const signals_blocked inherited;
  auto start = std::make_unique<thread_start>(
      thread_start{name, std::move(body), core_mask(options.cores),
                   t_start ? t_start->programs_signals : own_signals});

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (options.stack_bytes != 0) pthread_attr_setstacksize(&attributes, options.stack_bytes);
  pthread_t thread;
  const bool has_started = pthread_create(&thread, &attributes, run_thread, start.get()) == 0;
  pthread_attr_destroy(&attributes);
  return has_started && start.release();
}

bool other_threads_are_gone() noexcept { return false; }

thread_end_hook::thread_end_hook(void (*function)(void *)) noexcept
    : m_has_key(pthread_key_create(&m_key, function) == 0) {}

bool thread_end_hook::arm(void *argument) const noexcept {
  return m_has_key && pthread_setspecific(m_key, argument) == 0;
}

signals_blocked::signals_blocked() noexcept {
  sigset_t blocked;
  sigfillset(&blocked);
  // These signals concern the thread that gets them: its faults, and a profiler's samples.
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPIPE, SIGXFSZ,
                        SIGPROF, SIGVTALRM})
    sigdelset(&blocked, own);
  sigset_t before{};
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  m_before = std::bit_cast<decltype(m_before)>(before);
}

signals_blocked::~signals_blocked() {
  const auto before = std::bit_cast<sigset_t>(m_before);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

unpinned::unpinned() {
  core_mask own;
  own.add_cores_of(0);
  m_before = own.numbers();
  if (!m_before.empty()) core_mask(process_cores()).confine_this_thread();
}

unpinned::~unpinned() {
  if (!m_before.empty()) core_mask(m_before).confine_this_thread();
}

} // namespace sheaf
