// A block is a shared anonymous mapping, whose pages `mremap` can show at a second address. Unlike
// a memory file, it takes none of the process's file descriptors.
#include "support/system/address_space.hpp"

#include "support/system/file.hpp"
#include "support/system/pages.hpp"

#include <bit>

#include <sys/mman.h>

namespace sheaf::address_space {
namespace {

constexpr int only_addresses = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

[[noreturn]] void report(const char *call) { throw std::system_error(last_system_error(), call); }

std::byte *checked(const char *call, void *result) {
  if (result == MAP_FAILED) report(call);
  return static_cast<std::byte *>(result);
}

} // namespace

std::size_t granularity() { return system_page_bytes(); }

std::byte *reserve(std::byte *wish, std::size_t bytes) {
  return checked("mmap", mmap(wish, bytes, PROT_NONE, only_addresses, -1, 0));
}

void unreserve(std::byte *first, std::size_t bytes) {
  if (munmap(first, bytes) != 0) report("munmap");
}

block create(std::size_t bytes) {
  return std::bit_cast<block>(checked(
      "mmap", mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
}

void destroy(block memory, std::size_t bytes) noexcept {
  munmap(std::bit_cast<void *>(memory), bytes);
}

void map(std::byte *first, std::size_t bytes, block memory, std::size_t offset) {
  checked("mremap", mremap(std::bit_cast<std::byte *>(memory) + offset, 0, bytes,
                           MREMAP_MAYMOVE | MREMAP_FIXED, first));
}

void unmap(std::byte *first, std::size_t bytes) {
  checked("mmap", mmap(first, bytes, PROT_NONE, only_addresses | MAP_FIXED, -1, 0));
}

void protect(std::byte *first, std::size_t bytes, bool may_read, bool may_write) {
  if (mprotect(first, bytes, (may_read ? PROT_READ : 0) | (may_write ? PROT_WRITE : 0)) != 0)
    report("mprotect");
}

} // namespace sheaf::address_space
