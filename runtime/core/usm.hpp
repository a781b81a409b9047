// Every live USM allocation, by address.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/core/moment.hpp"

#include <optional>

namespace sheaf::core {

struct allocation {
  std::byte *first;
  std::size_t bytes;
  backend::memory_kind kind;
  device *owner;
  /// Tells contexts apart, and means nothing else.
  std::uint64_t context;
};

/// Null if memory is short.
void *allocate_usm(device &owner, backend::memory_kind kind, std::size_t bytes,
                   std::size_t alignment, std::uint64_t context);
/// Makes memory from elsewhere a USM allocation, which `memory` keeps alive. If `memory` is null,
/// `free_usm` refuses the allocation.
void enrol_usm(const allocation &facts, std::shared_ptr<void> memory);
/// Forgets the allocation, and drops its reference to the memory at once.
void withdraw_usm(const void *first);
/// Keeps `memory` until the work that was submitted since `allocated`, and could reach it, is done.
void release_after_users(const allocation &facts, std::shared_ptr<void> memory, moment allocated);
/// False if no allocation starts at `first`. The memory outlives the commands submitted during its
/// life.
bool free_usm(void *first);
std::optional<allocation> find_usm(const void *inside);

/// Returns the same memory, which is a `backend::known_region` until it is released.
std::shared_ptr<void> with_known_region(std::shared_ptr<void> memory, std::size_t bytes);

/// Allocates memory that goes back to the device with its last reference. Null if memory is short.
std::shared_ptr<void> allocate_on(device &owner, backend::memory_kind kind, std::size_t bytes,
                                  std::size_t alignment);
/// As `allocate_on`, but allocates pageable host memory, for a buffer.
std::shared_ptr<void> allocate_pageable(std::size_t bytes, std::size_t alignment);

} // namespace sheaf::core
