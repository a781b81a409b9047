// The enumerations that several domains of the oneMKL interface share.
#pragma once

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/sycl.hpp>

#include <complex>
#include <cstdint>

namespace oneapi::mkl {

using bfloat16 = sycl::ext::oneapi::bfloat16;

enum class transpose : char { nontrans, trans, conjtrans = 3, N = 0, T = 1, C = 3 };
enum class uplo : char { upper, lower, U = 0, L = 1 };
enum class diag : char { nonunit, unit, N = 0, U = 1 };
enum class side : char { left, right, L = 0, R = 1 };
enum class offset : char { row, column, fix, R = 0, C = 1, F = 2 };
enum class layout : char { row_major, col_major, column_major = 1, R = 0, C = 1 };
enum class index_base : char { zero, one };

} // namespace oneapi::mkl
