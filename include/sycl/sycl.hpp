#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/core.hpp>
#include <sycl/detail/extensions.hpp>
#include <sycl/detail/kernel_language.hpp>
#include <sycl/detail/opencl_traits.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>
#include <sycl/ext/oneapi/experimental/launch_queries.hpp>
#include <sycl/ext/oneapi/experimental/unsupported.hpp>
#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/ext/oneapi/get_kernel_info.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/image.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/legacy_image.hpp>
#include <sycl/reduction.hpp>
#include <sycl/stream.hpp>
#include <sycl/version.hpp>

#define SYCL_FEATURE_SET_FULL 1
#define SYCL_EXT_ONEAPI_BACKEND_NATIVE_CPU 1

// As in DPC++, it is the program that defines this macro, to ask for the extension.
#ifdef SYCL_EXT_ONEAPI_COMPLEX
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>
#endif

// A test of DPC++'s macros here would give every file a device pass.
#ifdef __SHEAF_DEVICE_PASS__
#include <sheaf/device_pass/spirv_builtins.hpp>
#endif
