// The name that dft.hpp had before oneMKL 2025.
#pragma once

#include <oneapi/mkl/dft.hpp>
