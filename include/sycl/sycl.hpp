#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/attributes.hpp>
#include <sycl/detail/core.hpp>
#include <sycl/detail/kernel_language.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>
#include <sycl/reduction.hpp>
#include <sycl/usm.hpp>

// Programs written for other implementations use these without including them.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#define SYCL_IMPLEMENTATION_SHEAF 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_MEMCPY2D 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1
