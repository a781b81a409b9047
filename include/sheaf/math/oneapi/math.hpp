// The oneMKL interface, by oneMath's names.
#pragma once

#include <oneapi/math/types.hpp>

#define SHEAF_INCLUDING_ONEMATH
#include <oneapi/mkl.hpp>
#undef SHEAF_INCLUDING_ONEMATH
