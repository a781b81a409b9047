#include "support/system/threads.hpp"

#include "support/system/thread_end.hpp"
#include "support/system/windows/processors.hpp"

#include <atomic>
#include <memory>

#include <tlhelp32.h>

extern "C" {
BOOLEAN NTAPI RtlDllShutdownInProgress();
BOOL NTAPI RtlIsCriticalSectionLockedByThread(CRITICAL_SECTION *);
}

namespace sheaf {
namespace {

/// As on Linux, since host tasks run on these stacks. Only touched pages cost memory.
constexpr std::size_t usual_stack_bytes = std::size_t{8} << 20;

std::vector<unsigned> find_process_cores() {
  std::vector<unsigned> found;
  // A launcher's binding lies in one group. Without one, threads may be put in any group.
  DWORD_PTR own = 0, all = 0;
  GROUP_AFFINITY home{};
  if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all &&
      GetThreadGroupAffinity(GetCurrentThread(), &home))
    append_cores(found, home.Group, own);
  if (found.empty())
    for_each_relation(RelationGroup, [&](const auto &record) {
      const PROCESSOR_GROUP_INFO *const groups = record.Group.GroupInfo;
      for (WORD group = 0; group < record.Group.ActiveGroupCount; ++group)
        append_cores(found, group, groups[group].ActiveProcessorMask);
    });
  return found.empty() ? std::vector{0U} : found;
}

/// Deals threads out to the groups, in proportion to their shares of `cores`.
GROUP_AFFINITY next_affinity(std::span<const unsigned> cores) {
  static std::atomic<std::size_t> turn;
  GROUP_AFFINITY chosen{};
  chosen.Group = cores[turn++ % cores.size()] / cores_per_group;
  for (const unsigned core : cores)
    if (core / cores_per_group == chosen.Group)
      chosen.Mask |= KAFFINITY{1} << core % cores_per_group;
  return chosen;
}

/// The process's environment block, which the thread's points to, points to the loader's lock.
bool holds_loader_lock() {
  constexpr std::size_t process_block_offset = 0x60, lock_offset = 0x110;
  const auto pointer_in = [](void *block, std::size_t offset) {
    return *reinterpret_cast<void **>(static_cast<std::byte *>(block) + offset);
  };
  return RtlIsCriticalSectionLockedByThread(static_cast<CRITICAL_SECTION *>(
      pointer_in(pointer_in(NtCurrentTeb(), process_block_offset), lock_offset)));
}

auto *const describe =
    system_function<HRESULT(HANDLE, const wchar_t *)>(L"kernelbase.dll", "SetThreadDescription");

struct thread_start {
  std::wstring name;
  std::function<void()> body;
  GROUP_AFFINITY cores;
};

DWORD run_thread(void *argument) noexcept {
  const std::unique_ptr<thread_start> start(static_cast<thread_start *>(argument));
  if (describe) describe(GetCurrentThread(), start->name.c_str());
  SetThreadGroupAffinity(GetCurrentThread(), &start->cores, nullptr);
  start->body();
  return 0;
}

} // namespace

const std::vector<unsigned> &process_cores() {
  static const auto *const cores = new std::vector(find_process_cores());
  return *cores;
}

thread_id this_thread_id() noexcept { return static_cast<thread_id>(GetCurrentThreadId()); }

// The system lists a process's threads from the oldest on.
bool is_main_thread() noexcept {
  const std::vector<thread_id> all = thread_ids();
  return !all.empty() && all.front() == this_thread_id();
}

std::vector<thread_id> thread_ids() {
  std::vector<thread_id> found;
  const file snapshot = own_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  THREADENTRY32 next{};
  next.dwSize = sizeof next;
  for (bool has_next = snapshot && Thread32First(handle_of(snapshot), &next); has_next;
       has_next = Thread32Next(handle_of(snapshot), &next))
    if (next.th32OwnerProcessID == GetCurrentProcessId())
      found.push_back(static_cast<thread_id>(next.th32ThreadID));
  return found;
}

bool start_thread(const char *name, std::function<void()> body, thread_options options) {
  if (other_threads_are_gone() || holds_loader_lock()) return false;
  auto start = std::make_unique<thread_start>(
      thread_start{to_utf16(name), std::move(body), next_affinity(options.cores)});
  // `_beginthreadex` may wait for the loader's lock, whose holder may be waiting for this thread.
  const HANDLE thread =
      CreateThread(nullptr, options.stack_bytes != 0 ? options.stack_bytes : usual_stack_bytes,
                   run_thread, start.get(), STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (!thread) return false;
  CloseHandle(thread);
  return start.release();
}

bool other_threads_are_gone() noexcept { return RtlDllShutdownInProgress(); }

thread_end_hook::thread_end_hook(void (*function)(void *)) noexcept
    : m_key(FlsAlloc(function)), m_has_key(m_key != FLS_OUT_OF_INDEXES) {}

bool thread_end_hook::arm(void *argument) const noexcept {
  return m_has_key && FlsSetValue(m_key, argument);
}

// Windows sends threads no signals, and a new thread has the process's affinity.
signals_blocked::signals_blocked() noexcept = default;
signals_blocked::~signals_blocked() = default;
unpinned::unpinned() = default;
unpinned::~unpinned() = default;

} // namespace sheaf
