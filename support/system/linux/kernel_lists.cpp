#include "support/system/kernel_lists.hpp"

#include "support/rounding.hpp"

#include <sheaf/abi/kernel_list.hpp>

#include <cstring>
#include <span>

#include <dlfcn.h>
#include <link.h>

namespace sheaf {
namespace {

library_generation generation_of(const dl_phdr_info &any) { return any.dlpi_adds + any.dlpi_subs; }

/// No library is unloaded meanwhile. `visit` returns whether to go on.
template <class Visit> void for_each_library(Visit visit) {
  dl_iterate_phdr([](dl_phdr_info *library, std::size_t,
                     void *action) { return (*static_cast<Visit *>(action))(*library) ? 0 : 1; },
                  &visit);
}

template <class T> T read_unaligned(const char *address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

/// The note's contents start at `first`. Like `visit`, these functions return whether to go on.
bool visit_list(std::span<char> note, std::size_t first, const char *file,
                const listed_kernel_visitor &visit) {
  if (read_unaligned<Elf64_Nhdr>(note.data()).n_type != abi::kernel_list_type)
    return visit(nullptr, file);
  for (std::size_t at = first; at + sizeof(std::int64_t) <= note.size(); at += sizeof(std::int64_t))
    if (char *const place = note.data() + read_unaligned<std::int64_t>(&note[at]);
        !visit(reinterpret_cast<abi::kernel_descriptor *>(place), file))
      return false;
  return true;
}

bool visit_notes(std::span<char> notes, const char *file, const listed_kernel_visitor &visit) {
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    const auto header = read_unaligned<Elf64_Nhdr>(notes.data());
    const std::size_t first = sizeof header + round_up(header.n_namesz, 4);
    const std::size_t end = first + round_up(header.n_descsz, 4);
    if (end > notes.size()) break;
    if (header.n_namesz == sizeof abi::kernel_list_owner &&
        std::memcmp(&notes[sizeof header], abi::kernel_list_owner, header.n_namesz) == 0 &&
        !visit_list(notes.first(end), first, file, visit))
      return false;
    notes = notes.subspan(end);
  }
  return true;
}

bool visit_library(const dl_phdr_info &library, const listed_kernel_visitor &visit) {
  for (const Elf64_Phdr &segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto *const first = reinterpret_cast<char *>(library.dlpi_addr + segment.p_vaddr);
    if (segment.p_type == PT_NOTE &&
        !visit_notes({first, segment.p_memsz}, library.dlpi_name, visit))
      return false;
  }
  return true;
}

} // namespace

library_generation current_library_generation() {
  library_generation now = 0;
  for_each_library([&](const dl_phdr_info &library) {
    now = generation_of(library);
    return false;
  });
  return now;
}

// A library is listed before its pointers are relocated. dladdr takes the lock that dlopen holds.
void await_loading_libraries() {
  Dl_info unused;
  dladdr(abi::kernel_list_owner, &unused);
}

bool visit_listed_kernels(library_generation expected, const listed_kernel_visitor &visit) {
  bool is_current = true;
  for_each_library([&](const dl_phdr_info &library) {
    is_current = generation_of(library) == expected;
    return is_current && visit_library(library, visit);
  });
  return is_current;
}

} // namespace sheaf
