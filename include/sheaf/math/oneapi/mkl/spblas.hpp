// oneMKL's sparse matrices. docs/math/sparse.md says what runs where.
#pragma once

#include <oneapi/mkl/spblas/operations.hpp>
#include <oneapi/mkl/spblas/sparse_results.hpp>
#include <oneapi/mkl/spblas/staged.hpp>

#undef SHEAF_SPARSE_DESCRIPTOR_LIFE
