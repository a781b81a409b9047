// DPC++'s name for these headers.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/vec.hpp>
