// The lowering program has done the linking. Shared objects would need files that can be executed,
// and the dynamic loader slows down with each object.
#include "runtime/backends/cpu/lowered_image.hpp"

#include "runtime/backends/cpu/linux/code_names.hpp"
#include "runtime/backends/cpu/stored_code.hpp"
#include "runtime/backends/interface/error.hpp"
#include "support/cache/cache.hpp"

#include <cerrno>
#include <cstring>

#include <dlfcn.h>
#include <sys/mman.h>

namespace sheaf::backend::cpu {
namespace {

/// Looks in the libraries that a link would have taken the symbol from. They stay loaded.
void *find_in_libraries(const std::string &name) {
  for (const char *library : {"libm.so.6", "libgcc_s.so.1", "libmvec.so.1", "libatomic.so.1"})
    if (void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL))
      if (void *address = dlsym(handle, name.c_str())) return address;
  throw error(failure::build, "no library has '" + name + "'");
}

void add_address(char *place, const void *address) {
  std::uintptr_t value = 0;
  std::memcpy(&value, place, sizeof value);
  value += reinterpret_cast<std::uintptr_t>(address);
  std::memcpy(place, &value, sizeof value);
}

/// Maps `backing`, or anonymous memory if it is closed, and writes the code over every page. Null
/// if the system refuses, with the cause in `errno`.
char *place(const stored_code &code, const file &backing) {
  const std::size_t size = code.bytes.size();
  auto *const first =
      static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | (backing ? 0 : MAP_ANONYMOUS), backing.number(), 0));
  if (first == MAP_FAILED) return nullptr;
  code.bytes.copy(first, size);
  for (const auto &[offset, symbol] : code.fixups)
    if (symbol.empty()) add_address(first + offset, first);
  // AArch64 does not fetch instructions through the data cache.
  __builtin___clear_cache(first, first + size);
  if (mprotect(first, size, PROT_READ | PROT_EXEC) == 0) return first;
  munmap(first, size);
  return nullptr;
}

} // namespace

abi::cpu_image load_image(std::string_view lowered, std::string_view kernel_name) {
  stored_code code = read_stored_code(lowered);
  const bool is_described = code.bytes.starts_with("\177ELF");
  // A profiler reads the symbols and lines of the file that was mapped, after the program's end.
  const file backing = is_described ? cache::file_with("code", code.bytes) : file();
  for (const auto &[offset, symbol] : code.fixups)
    if (!symbol.empty()) add_address(&code.bytes[offset], find_in_libraries(symbol));

  char *first = backing ? place(code, backing) : nullptr;
  if (!first) {
    first = place(code, {});
    if (!first && errno == ENOMEM)
      throw error(failure::out_of_memory, "there is no room for its code");
    if (!first)
      throw error(failure::not_supported, "the system does not let this program add code");
    if (settings::current().is_under_perf)
      announce_to_perf({first, code.bytes.size()}, kernel_name);
  }
  if (is_described) announce_to_debuggers({first, code.bytes.size()});
  return {reinterpret_cast<abi::cpu_entry *>(first + code.entry_offset), code.lanes, code.flags,
          code.frame_bytes};
}

} // namespace sheaf::backend::cpu
