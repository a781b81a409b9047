// The oneMKL interface, by oneMath's names.
#pragma once

#include <oneapi/math/types.hpp>
#include <oneapi/mkl.hpp>
