// The domains of the oneMKL interface that Sheaf has. docs/math.md lists them.
#pragma once

// Intel's header brings the C interface too, and programs rely on it. oneMath's does not, and its
// programs may use the system's <cblas.h>.
#if !defined(SHEAF_INCLUDING_ONEMATH) && !defined(CBLAS_H)
#include <mkl.h>
#endif

#include <oneapi/mkl/blas.hpp>
#include <oneapi/mkl/dft.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/lapack.hpp>
#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/spblas.hpp>
#include <oneapi/mkl/stats.hpp>
#include <oneapi/mkl/vm.hpp>
