// sycl_ext_oneapi_async_memory_alloc: allocating and freeing as commands of a queue.
#pragma once

#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>

#define SYCL_EXT_ONEAPI_ASYNC_MEMORY_ALLOC 1

namespace sycl::ext::oneapi::experimental {

// The memory is valid once the command has run. The result is null only for zero bytes: if memory
// is short, these throw errc::memory_allocation.
SHEAF_EXPORT void *async_malloc(handler &group, usm::alloc kind, std::size_t bytes);
SHEAF_EXPORT void *async_malloc(const queue &target, usm::alloc kind, std::size_t bytes);
SHEAF_EXPORT void *async_malloc_from_pool(handler &group, std::size_t bytes,
                                          const memory_pool &pool);
SHEAF_EXPORT void *async_malloc_from_pool(const queue &target, std::size_t bytes,
                                          const memory_pool &pool);

// Both take any USM allocation, or null.
SHEAF_EXPORT void async_free(handler &group, void *allocation);
SHEAF_EXPORT void async_free(const queue &target, void *allocation);

} // namespace sycl::ext::oneapi::experimental
