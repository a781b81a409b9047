// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
