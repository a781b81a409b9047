// DPC++'s name for this header.
#pragma once

#include <sycl/usm.hpp>
