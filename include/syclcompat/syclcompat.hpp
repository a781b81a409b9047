// syclcompat: CUDA's habits on top of SYCL, with DPC++'s names. See docs/syclcompat.md.
#pragma once

#include <syclcompat/atomic.hpp>
#include <syclcompat/defs.hpp>
#include <syclcompat/device.hpp>
#include <syclcompat/dims.hpp>
#include <syclcompat/group_utils.hpp>
#include <syclcompat/id_query.hpp>
#include <syclcompat/kernel.hpp>
#include <syclcompat/launch.hpp>
#include <syclcompat/math.hpp>
#include <syclcompat/memory.hpp>
#include <syclcompat/util.hpp>

// Programs written for DPC++ use these without including them.
#include <complex>
#include <map>
#include <random>
#include <set>
#include <thread>
