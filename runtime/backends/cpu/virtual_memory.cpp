// A block of physical memory is a shared anonymous mapping, whose pages `mremap` can show at a
// second address. Unlike a memory file, it takes none of the process's file descriptors.
#include "runtime/backends/cpu/virtual_memory.hpp"

#include "runtime/backends/interface/error.hpp"

#include <bit>
#include <cerrno>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

namespace sheaf::backend::cpu {
namespace {

constexpr int only_addresses = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

[[noreturn]] void report(const char *call) {
  const int cause = errno;
  throw error(cause == ENOMEM ? failure::out_of_memory : failure::runtime,
              call + (": " + std::generic_category().message(cause)));
}

std::byte *checked(const char *call, void *result) {
  if (result == MAP_FAILED) report(call);
  return static_cast<std::byte *>(result);
}

class host_pages final : public virtual_memory {
public:
  std::size_t granularity(bool) override { return sysconf(_SC_PAGESIZE); }

  std::byte *reserve(std::byte *wish, std::size_t bytes) override {
    return checked("mmap", mmap(wish, bytes, PROT_NONE, only_addresses, -1, 0));
  }
  void unreserve(std::byte *first, std::size_t bytes) override {
    if (munmap(first, bytes) != 0) report("munmap");
  }

  block create(std::size_t bytes) override {
    return std::bit_cast<block>(checked(
        "mmap", mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
  }
  void destroy(block pages, std::size_t bytes) noexcept override {
    munmap(std::bit_cast<void *>(pages), bytes);
  }

  void map(std::byte *first, std::size_t bytes, block pages, std::size_t offset) override {
    checked("mremap", mremap(std::bit_cast<std::byte *>(pages) + offset, 0, bytes,
                             MREMAP_MAYMOVE | MREMAP_FIXED, first));
  }
  void unmap(std::byte *first, std::size_t bytes) override {
    checked("mmap", mmap(first, bytes, PROT_NONE, only_addresses | MAP_FIXED, -1, 0));
  }
  void protect(std::byte *first, std::size_t bytes, page_access access) override {
    const int rights = access == page_access::none   ? PROT_NONE
                       : access == page_access::read ? PROT_READ
                                                     : PROT_READ | PROT_WRITE;
    if (mprotect(first, bytes, rights) != 0) report("mprotect");
  }
};

} // namespace

virtual_memory &process_address_space() {
  static constinit host_pages instance;
  return instance;
}

} // namespace sheaf::backend::cpu
