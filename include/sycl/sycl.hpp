#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/core.hpp>
#include <sycl/detail/kernel_language.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>
#include <sycl/ext/oneapi/bindless_images.hpp>
#include <sycl/reduction.hpp>

#define SYCL_IMPLEMENTATION_SHEAF 1
