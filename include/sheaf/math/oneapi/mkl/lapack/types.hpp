// The enumerations that only the LAPACK domain uses.
#pragma once

#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl {

// clang-format off
enum class job : char {
  novec = 0, vec = 1, updatevec = 2, allvec = 3, somevec = 4, overwritevec = 5,
  N = 0, V = 1, U = 2, A = 3, S = 4, O = 5
};
enum class jobsvd : char {
  novec = 0, vectors = 1, vectorsina = 2, somevec = 3,
  N = 0, A = 1, O = 2, S = 3
};
// clang-format on
enum class generate : char { q, p, none, both, Q = 0, P = 1, N = 2, V = 3 };

} // namespace oneapi::mkl
