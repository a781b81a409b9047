// The lowering program has done the linking. Shared objects would need files that can be executed,
// and the dynamic loader slows down with each object.
#include "runtime/backends/cpu/lowered_image.hpp"

#include "runtime/backends/cpu/stored_code.hpp"
#include "runtime/backends/interface/error.hpp"
#include "runtime/jit/images.hpp"

#include <map>
#include <mutex>

#include <dlfcn.h>
#include <sys/mman.h>

namespace sheaf::backend::cpu {
namespace {

/// Looks in the libraries that a link would have taken the symbol from. They stay loaded.
void *find_symbol(const std::string &name) {
  for (const char *library : {"libm.so.6", "libgcc_s.so.1", "libmvec.so.1", "libatomic.so.1"})
    if (void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL))
      if (void *address = dlsym(handle, name.c_str())) return address;
  throw error(failure::build, "no library has '" + name + "'");
}

void add_address(std::string &bytes, std::uint64_t offset, const void *address) {
  std::uintptr_t value = 0;
  bytes.copy(reinterpret_cast<char *>(&value), sizeof value, offset);
  value += reinterpret_cast<std::uintptr_t>(address);
  bytes.replace(offset, sizeof value, reinterpret_cast<const char *>(&value), sizeof value);
}

} // namespace

abi::cpu_image load_image(std::string_view lowered) {
  stored_code code = read_stored_code(lowered);
  std::string &bytes = code.bytes;
  for (const auto &[offset, symbol] : code.fixups)
    if (!symbol.empty()) add_address(bytes, offset, find_symbol(symbol));

  auto *first = static_cast<char *>(
      mmap(nullptr, bytes.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (first == MAP_FAILED) throw error(failure::out_of_memory, "there is no room for its code");
  for (const auto &[offset, symbol] : code.fixups)
    if (symbol.empty()) add_address(bytes, offset, first);
  bytes.copy(first, bytes.size());
  if (mprotect(first, bytes.size(), PROT_READ | PROT_EXEC) != 0) {
    munmap(first, bytes.size());
    throw error(failure::not_supported, "the system does not let this program add code");
  }
  return {reinterpret_cast<abi::cpu_entry *>(first + code.entry_offset), code.lanes, code.flags,
          code.frame_bytes};
}

const abi::cpu_image &lowered_image(const abi::kernel_descriptor &kernel, unsigned level) {
  const jit::image_request wanted{abi::image_format::cpu, level};
  jit::image made{};
  try {
    made = jit::lower(kernel, wanted);

    // A library that is loaded again brings the same kernels.
    static std::mutex mutex;
    static auto *const loaded = new std::map<cache::digest, abi::cpu_image>;
    const std::lock_guard lock(mutex);
    abi::cpu_image &image = (*loaded)[made.hash];
    if (!image.entry) image = load_image(made.bytes);
    return image;
  } catch (const error &problem) {
    // `lower` logs its own failures.
    if (!made.bytes.empty()) jit::log(kernel, wanted, problem.what());
    throw;
  }
}

} // namespace sheaf::backend::cpu
