// What programs expect of sycl/detail/core.hpp alone.
#include <sycl/detail/core.hpp>

static_assert(SYCL_EXT_ONEAPI_MEMCPY2D && SYCL_KHR_QUEUE_EMPTY_QUERY && SYCL_DEVICE_COPYABLE);
static_assert(sizeof(sycl::half) == sizeof(sycl::ext::oneapi::bfloat16));
static_assert(sizeof(sycl::float4) == 16 && sycl::bit_cast<int>(0.0F) == 0);
static_assert(sycl::usm::alloc::host != sycl::usm::alloc::device);
static_assert(std::is_empty_v<decltype(sycl::ext::oneapi::experimental::sub_group_size<8>)>);
static_assert(std::atomic<int>::is_always_lock_free && std::bitset<4>().size() == 4);
