// sycl_ext_oneapi_virtual_mem: ranges of addresses, into which a `physical_mem` is mapped.
#pragma once

#include <sycl/ext/oneapi/virtual_mem/physical_mem.hpp>

#define SYCL_EXT_ONEAPI_VIRTUAL_MEM 1

namespace sycl::ext::oneapi::experimental {

enum class granularity_mode : char { minimum, recommended };

SHEAF_EXPORT std::size_t get_mem_granularity(const device &where, const context &within,
                                             granularity_mode = granularity_mode::recommended);
/// Suits every device of the context.
SHEAF_EXPORT std::size_t get_mem_granularity(const context &within,
                                             granularity_mode = granularity_mode::recommended);

/// `start` is a wish, and may be zero.
SHEAF_EXPORT std::uintptr_t reserve_virtual_mem(std::uintptr_t start, std::size_t bytes,
                                                const context &within);
inline std::uintptr_t reserve_virtual_mem(std::size_t bytes, const context &within) {
  return reserve_virtual_mem(0, bytes, within);
}
SHEAF_EXPORT void free_virtual_mem(std::uintptr_t first, std::size_t bytes, const context &within);

SHEAF_EXPORT address_access_mode get_access_mode(const void *first, std::size_t bytes,
                                                 const context &within);
// Before they take access away, these two wait for the commands that may need it.
SHEAF_EXPORT void set_access_mode(const void *first, std::size_t bytes, address_access_mode mode,
                                  const context &within);
SHEAF_EXPORT void unmap(const void *first, std::size_t bytes, const context &within);

} // namespace sycl::ext::oneapi::experimental
