// Every copy and fill, of any shape and between any kinds of memory, is one of two operations.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/core/operation.hpp"

namespace sheaf::core {

/// `parts` may be empty, and so may each part. `owner` is the user's pointer, and is kept until the
/// copy is done.
std::unique_ptr<operation> make_copy(device &where, std::span<const backend::strided_copy> parts,
                                     std::shared_ptr<const void> owner = nullptr);
inline std::unique_ptr<operation> make_copy(device &where, const backend::strided_copy &copy,
                                            std::shared_ptr<const void> owner = nullptr) {
  return make_copy(where, {&copy, 1}, std::move(owner));
}

/// The fill may be empty. The pattern is copied.
std::unique_ptr<operation> make_fill(device &where, const backend::pattern_fill &fill);

std::unique_ptr<operation> make_prefetch(const void *first, std::size_t bytes);
std::unique_ptr<operation> make_advice(const void *first, std::size_t bytes, int advice);

std::unique_ptr<operation> verified(std::unique_ptr<operation> copy,
                                    std::vector<backend::strided_copy> parts);
/// The pattern must last as long as `fill`.
std::unique_ptr<operation> verified(std::unique_ptr<operation> fill,
                                    const backend::pattern_fill &description);

} // namespace sheaf::core
