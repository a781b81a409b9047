// Huge pages make an array quicker to touch first and to stream through. But one store makes a
// whole huge page resident, so a large mapping gets them only where it proves to be used densely.
//
// A copy or a fill announces dense use in advance, and a kernel's size is a hint. For the rest, a
// thread watches which small pages are touched. It joins the pages of a dense run into huge pages,
// and gives huge pages to twice as much memory after the run. The page beyond that stays small, and
// is the next test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sheaf {

/// Only Linux with small pages of this size has huge pages of that size. Elsewhere these functions
/// do nothing.
inline constexpr std::size_t small_page_bytes = 4096;
inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// For a new private mapping that starts on a huge page. All four functions are thread-safe.
void use_huge_pages_where_dense(void *first, std::size_t bytes) noexcept;
/// Call before such a mapping is unmapped.
void forget_huge_pages(void *first) noexcept;
/// Every one of these bytes is about to be written. They may lie anywhere.
void expect_dense_use(const void *first, std::size_t bytes) noexcept;
/// Any word of the closure may be the start of an array.
void expect_launch(std::span<const std::byte> closure, std::uint64_t work_items) noexcept;

} // namespace sheaf
