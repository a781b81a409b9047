// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/device_global/device_global.hpp>
