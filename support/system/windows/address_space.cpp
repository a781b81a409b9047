// A block is a section of the paging file. A view of one cannot be put over reserved addresses, so
// they are released just before. Reservations lie far from where Windows looks for free addresses,
// which keeps other threads out of that gap.
#include "support/system/address_space.hpp"

#include "support/system/windows/win32.hpp"

#include <atomic>
#include <bit>

namespace sheaf::address_space {
namespace {

constexpr std::uintptr_t quiet_start = std::uintptr_t{1} << 45, quiet_bytes = quiet_start;

[[noreturn]] void report(const char *call) { throw std::system_error(last_system_error(), call); }

std::byte *try_reserve(std::byte *first, std::size_t bytes) {
  return static_cast<std::byte *>(VirtualAlloc(first, bytes, MEM_RESERVE, PAGE_NOACCESS));
}

void reserve_again(std::byte *first, std::byte *end) {
  if (first < end && !try_reserve(first, end - first)) report("VirtualAlloc");
}

/// The range may cover several of the system's reservations, and parts of them.
void release(std::byte *first, std::byte *end) {
  for (std::byte *next = first; next < end;) {
    MEMORY_BASIC_INFORMATION region;
    if (VirtualQuery(next, &region, sizeof region) == 0) report("VirtualQuery");
    auto *const start = static_cast<std::byte *>(region.AllocationBase);
    if (!VirtualFree(start, 0, MEM_RELEASE)) report("VirtualFree");
    next += region.RegionSize;
    reserve_again(start, first);
    reserve_again(end, next);
  }
}

} // namespace

std::size_t granularity() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwAllocationGranularity;
}

std::byte *reserve(std::byte *wish, std::size_t bytes) {
  static std::atomic<std::uintptr_t> used;
  std::byte *found = wish ? try_reserve(wish, bytes) : nullptr;
  if (!found && bytes < quiet_bytes)
    found = try_reserve(
        std::bit_cast<std::byte *>(quiet_start + used.fetch_add(bytes) % quiet_bytes), bytes);
  if (!found) found = try_reserve(nullptr, bytes);
  // A size beyond the address space is "an invalid parameter" to Windows.
  if (!found)
    throw std::system_error(std::make_error_code(std::errc::not_enough_memory), "VirtualAlloc");
  return found;
}

void unreserve(std::byte *first, std::size_t bytes) { release(first, first + bytes); }

block create(std::size_t bytes) {
  const HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE,
                                            bytes >> 32, static_cast<DWORD>(bytes), nullptr);
  if (!section)
    throw std::system_error(std::make_error_code(std::errc::not_enough_memory),
                            "CreateFileMapping");
  return std::bit_cast<block>(section);
}

void destroy(block memory, std::size_t) noexcept { CloseHandle(std::bit_cast<HANDLE>(memory)); }

void map(std::byte *first, std::size_t bytes, block memory, std::size_t offset) {
  release(first, first + bytes);
  if (MapViewOfFileEx(std::bit_cast<HANDLE>(memory), FILE_MAP_WRITE, offset >> 32,
                      static_cast<DWORD>(offset), bytes, first))
    return;
  const std::error_code cause = last_system_error();
  reserve_again(first, first + bytes);
  throw std::system_error(cause, "MapViewOfFileEx");
}

void unmap(std::byte *first, std::size_t bytes) {
  if (!UnmapViewOfFile(first)) report("UnmapViewOfFile");
  reserve_again(first, first + bytes);
}

void protect(std::byte *first, std::size_t bytes, bool may_read, bool may_write) {
  const DWORD rights = may_write ? PAGE_READWRITE : may_read ? PAGE_READONLY : PAGE_NOACCESS;
  if (DWORD before = 0; !VirtualProtect(first, bytes, rights, &before)) report("VirtualProtect");
}

} // namespace sheaf::address_space
