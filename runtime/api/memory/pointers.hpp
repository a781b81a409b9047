// Checking the pointers that users pass to copies and fills, and finding what memory they are.
#pragma once

#include "runtime/api/objects.hpp"

namespace sycl::detail {

/// The 2D functions refuse a width above the pitch even for a single row.
void check_width(const char *what, std::size_t width_bytes, std::size_t pitch_bytes);

/// Throws errc::invalid, with `what` in front, if the box has a null address, a row longer than
/// its pitch or a size that overflows, leaves its USM allocation, or is out of the device's reach.
sheaf::backend::strided_memory locate(const char *what, const core::device &user,
                                      pitched_pointer memory, sheaf::backend::extent size);

/// As `locate`, for a box with no gaps.
sheaf::backend::strided_memory locate_dense(const char *what, const core::device &user,
                                            const void *first, sheaf::backend::extent size);

} // namespace sycl::detail
