// DPC++'s name for this header.
#pragma once

#include <sycl/memory_enums.hpp>
