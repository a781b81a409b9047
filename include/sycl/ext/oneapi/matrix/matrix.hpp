// sycl_ext_oneapi_matrix and sycl_ext_intel_matrix.
#pragma once

#include <sycl/ext/oneapi/matrix/matrix-unified.hpp>
#include <sycl/ext/oneapi/matrix/query-types.hpp>
#include <sycl/ext/oneapi/matrix/static-query-use.hpp>

// Older programs define the first themselves, to choose a version of the interface.
#ifndef SYCL_EXT_ONEAPI_MATRIX
#define SYCL_EXT_ONEAPI_MATRIX 1
#endif
#define SYCL_EXT_INTEL_MATRIX 1
