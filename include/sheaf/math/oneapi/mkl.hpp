// The domains of the oneMKL interface that Sheaf has. docs/math.md lists them.
#pragma once

#include <oneapi/mkl/blas.hpp>
#include <oneapi/mkl/dft.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/lapack.hpp>
#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/spblas.hpp>
#include <oneapi/mkl/stats.hpp>
#include <oneapi/mkl/vm.hpp>
