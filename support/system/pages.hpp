// Memory in whole pages.
#pragma once

#include <cstddef>

namespace sheaf {

/// 4 KiB on x86-64. AArch64 systems may also have 16 or 64 KiB.
std::size_t system_page_bytes() noexcept;

/// Zeroed memory, in which only touched pages cost anything. Null if the system refuses.
/// `alignment` is a power of two, of a page or more.
std::byte *map_pages(std::size_t bytes, std::size_t alignment) noexcept;
void unmap_pages(std::byte *first, std::size_t bytes) noexcept;

/// Gives the system back the whole pages of a block whose contents are no longer needed.
void discard_pages(std::byte *first, std::size_t bytes) noexcept;

/// From the C library's heap. Null if memory is short.
void *allocate_aligned(std::size_t bytes, std::size_t alignment) noexcept;
void free_aligned(void *first) noexcept;
/// Gives the system back what that heap no longer uses.
void trim_heap() noexcept;

} // namespace sheaf
