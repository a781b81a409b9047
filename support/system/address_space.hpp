// Addresses and memory that are obtained apart. Addresses, offsets and sizes are multiples of the
// granularity. Failures throw std::system_error, with `not_enough_memory` where that is the cause.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheaf::address_space {

using block = std::uint64_t;

std::size_t granularity();

/// `wish` may be null.
std::byte *reserve(std::byte *wish, std::size_t bytes);
void unreserve(std::byte *first, std::size_t bytes);

block create(std::size_t bytes);
void destroy(block memory, std::size_t bytes) noexcept;

/// Shows part of a block at reserved addresses. `unmap` leaves them reserved.
void map(std::byte *first, std::size_t bytes, block memory, std::size_t offset);
void unmap(std::byte *first, std::size_t bytes);
void protect(std::byte *first, std::size_t bytes, bool may_read, bool may_write);

} // namespace sheaf::address_space
