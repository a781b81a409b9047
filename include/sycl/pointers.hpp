// DPC++'s name for this header.
#pragma once

#include <sycl/multi_ptr.hpp>
