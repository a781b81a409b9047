// Sheaf's headers survive the macros of Windows' own, such as `near` and `far`.
//
// REQUIRES: x86_64-w64-mingw32
// RUN: %build -qmkl -fsyntax-only -include windows.h -include intrin.h %s
#include <mkl.h>
#include <oneapi/mkl.hpp>
#include <sycl/sycl.hpp>
#include <syclcompat.hpp>
