// oneapi/mkl/rng/device.hpp, by oneMath's names.
#pragma once

#include <oneapi/math/types.hpp>
#include <oneapi/mkl/rng/device.hpp>
