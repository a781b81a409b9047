// sycl_ext_oneapi_cuda_tex_cache_read, on every device.
#pragma once

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

/// An ordinary load. The compiler uses the read-only cache wherever it finds that safe.
template <class T> T ldg(const T *address) { return *address; }

} // namespace sycl::ext::oneapi::experimental::cuda
