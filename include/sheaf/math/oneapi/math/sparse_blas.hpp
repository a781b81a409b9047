// oneapi/mkl/spblas.hpp, by oneMath's names.
#pragma once

#include <oneapi/math/types.hpp>
#include <oneapi/mkl/spblas.hpp>
