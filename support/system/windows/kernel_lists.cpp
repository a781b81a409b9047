// The loader reports each DLL that comes or goes, and this file keeps those that hold kernels.
// Asking the loader instead would take its lock, which a DLL's static objects may be holding while
// they wait to look for kernels themselves.
#include "support/system/kernel_lists.hpp"

#include "support/process_wide.hpp"
#include "support/system/threads.hpp"
#include "support/system/windows/win32.hpp"

#include <sheaf/abi/kernel_list.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <span>
#include <vector>

#include <winternl.h>

namespace sheaf {
namespace {

/// Empty if the module has no kernels.
std::span<const std::uint64_t> lists_in(const void *module) {
  const auto *const base = static_cast<const std::byte *>(module);
  const auto *const headers = reinterpret_cast<const IMAGE_NT_HEADERS *>(
      base + static_cast<const IMAGE_DOS_HEADER *>(module)->e_lfanew);
  for (const IMAGE_SECTION_HEADER &section :
       std::span(IMAGE_FIRST_SECTION(headers), headers->FileHeader.NumberOfSections))
    if (std::memcmp(section.Name, abi::kernel_list_pe_section,
                    sizeof abi::kernel_list_pe_section) == 0)
      return {reinterpret_cast<const std::uint64_t *>(base + section.VirtualAddress),
              section.Misc.VirtualSize / sizeof(std::uint64_t)};
  return {};
}

struct module_with_kernels {
  const void *base;
  std::string file;
  std::span<const std::uint64_t> lists;

  /// Returns whether to go on.
  bool visit_all(const listed_kernel_visitor &visit) const {
    for (std::span rest = lists; !rest.empty();) {
      const auto type = static_cast<std::uint32_t>(rest[0]);
      const std::size_t count = std::min<std::size_t>(rest[0] >> 32, rest.size() - 1);
      // A later kind of record may not give its length in the same way.
      if (rest[0] != 0 && type != abi::kernel_list_type) return visit(nullptr, file.c_str());
      for (const std::uint64_t address : rest.subspan(1, count))
        if (!visit(std::bit_cast<abi::kernel_descriptor *>(address), file.c_str())) return false;
      rest = rest.subspan(1 + count);
    }
    return true;
  }
};

struct modules : process_wide<modules> {
  void add(const void *base, const UNICODE_STRING &path) {
    const std::span lists = lists_in(base);
    if (lists.empty()) return;
    const std::string file = base == GetModuleHandleW(nullptr)
                                 ? ""
                                 : to_utf8({path.Buffer, path.Length / sizeof(wchar_t)});
    const std::lock_guard lock(mutex);
    if (std::ranges::count(loaded, base, &module_with_kernels::base) != 0) return;
    loaded.push_back({base, file, lists});
    ++generation;
  }

  void remove(const void *base) {
    const std::lock_guard lock(mutex);
    generation += std::erase_if(loaded, [&](const auto &each) { return each.base == base; });
  }

  std::mutex mutex;
  std::vector<module_with_kernels> loaded;
  std::atomic<library_generation> generation = 1;
};

/// LDR_DLL_NOTIFICATION_DATA, which MinGW does not declare.
struct loader_news {
  ULONG flags;
  const UNICODE_STRING *path, *name;
  void *base;
  ULONG bytes;
};

void hear_loader(ULONG reason, const loader_news *news, void *) noexcept {
  constexpr ULONG has_loaded = 1;
  if (reason == has_loaded)
    modules::get().add(news->base, *news->path);
  else if (!other_threads_are_gone())
    modules::get().remove(news->base);
}

/// Runs under the loader's lock, so the loader's list holds still.
[[gnu::constructor]] void watch_loader() {
  const LIST_ENTRY &head = NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList;
  for (LIST_ENTRY *link = head.Flink; link != &head; link = link->Flink) {
    const auto *const entry = CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks);
    modules::get().add(entry->DllBase, entry->FullDllName);
  }
  void *registration = nullptr;
  system_function<NTSTATUS(ULONG, decltype(&hear_loader), void *, void **)>(
      L"ntdll.dll", "LdrRegisterDllNotification")(0, hear_loader, nullptr, &registration);
}

} // namespace

library_generation current_library_generation() { return modules::get().generation; }

// The loader reports a DLL only once it has relocated it.
void await_loading_libraries() {}

bool visit_listed_kernels(library_generation expected, const listed_kernel_visitor &visit) {
  modules &all = modules::get();
  const std::lock_guard lock(all.mutex);
  if (all.generation != expected) return false;
  for (const module_with_kernels &each : all.loaded)
    if (!each.visit_all(visit)) break;
  return true;
}

} // namespace sheaf
