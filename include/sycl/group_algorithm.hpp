// DPC++'s name for this header.
#pragma once

#include <sycl/group_algorithms.hpp>
