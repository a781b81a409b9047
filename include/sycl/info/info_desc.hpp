// DPC++'s name for these headers.
#pragma once

#include <sycl/ext/intel/device_info.hpp>
#include <sycl/info.hpp>
