#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/core.hpp>
#include <sycl/detail/kernel_language.hpp>
#include <sycl/ext/intel/experimental/kernel_execution_properties.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/reduction.hpp>
#include <sycl/usm.hpp>

#define SYCL_IMPLEMENTATION_SHEAF 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_MEMCPY2D 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1
