// oneapi/mkl/blas.hpp, by the name that it had before oneMKL 2021.1.
#pragma once

#include <oneapi/mkl/blas.hpp>
