// DPC++'s name for these headers.
#pragma once

#include <sycl/half_type.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>
