// Programs written for DPC++ include this to get `make_queue` and its kin for CUDA.
#pragma once

#include <sycl/ext/oneapi/backend/cuda.hpp>
