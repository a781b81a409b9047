#include "runtime/api/memory/pointers.hpp"

#include "runtime/core/usm.hpp"

namespace sycl::detail {
namespace {

using sheaf::backend::extent;
using sheaf::backend::memory_kind;
using sheaf::backend::strided_memory;

[[noreturn]] void reject(const char *what, const std::string &why) {
  fail(errc::invalid, what + (" " + why));
}

/// From the first byte of `count` parts to the last, each `part_bytes` long.
std::size_t span_of(const char *what, const char *part, std::size_t count, std::size_t part_bytes,
                    std::size_t pitch) {
  if (count == 1) return part_bytes;
  if (part_bytes > pitch)
    reject(what, "has " + (part + ("s of " + std::to_string(part_bytes))) +
                     " bytes, which is more than their pitch of " + std::to_string(pitch));
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count - 1, pitch, &bytes) ||
      __builtin_add_overflow(bytes, part_bytes, &bytes))
    reject(what, "has a size that overflows size_t");
  return bytes;
}

} // namespace

std::size_t bytes_of(std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes))
    fail(errc::invalid, "the size of " + std::to_string(count) + " elements of " +
                            std::to_string(element_bytes) + " bytes overflows size_t");
  return bytes;
}

void check_width(const char *what, std::size_t width_bytes, std::size_t pitch_bytes) {
  if (width_bytes > pitch_bytes)
    reject(what, "has a width of " + std::to_string(width_bytes) +
                     " bytes, which is more than its pitch of " + std::to_string(pitch_bytes));
}

strided_memory locate(const char *what, const core::device &user, pitched_pointer memory,
                      extent size) {
  strided_memory result{static_cast<std::byte *>(const_cast<void *>(memory.first)),
                        memory.row_pitch_bytes, memory.slice_pitch_bytes};
  if (size.row_bytes == 0 || size.rows == 0 || size.slices == 0) return result;
  if (!memory.first) reject(what, "is a null pointer");
  const std::size_t bytes =
      span_of(what, "slice", size.slices,
              span_of(what, "row", size.rows, size.row_bytes, memory.row_pitch_bytes),
              memory.slice_pitch_bytes);
  constexpr std::size_t address_space_bytes = std::size_t{1} << 56;
  if (bytes >= address_space_bytes)
    reject(what,
           "has a size of " + std::to_string(bytes) + " bytes, which overflows the address space");

  const auto found = core::find_usm(memory.first);
  if (!found) return result;
  const std::size_t offset = result.first - found->first;
  if (bytes > found->bytes - offset) {
    core::hooks::tell<&core::hook::overran_usm>(memory.first, bytes);
    reject(what, "needs " + std::to_string(bytes) + " bytes from offset " + std::to_string(offset) +
                     " of a USM allocation of " + std::to_string(found->bytes) + " bytes");
  }
  if (&found->owner->family == &user.family) {
    result.kind = found->kind;
    result.owner = &found->owner->driver;
  } else if (found->kind == memory_kind::device && !found->owner->properties.shares_host_memory) {
    reject(what, "is device memory of " + found->owner->properties.name + ", which " +
                     user.properties.name + " cannot reach. Use a queue of that device");
  }
  return result;
}

strided_memory locate_dense(const char *what, const core::device &user, const void *first,
                            extent size) {
  return locate(what, user, {first, size.row_bytes, size.row_bytes * size.rows}, size);
}

} // namespace sycl::detail
