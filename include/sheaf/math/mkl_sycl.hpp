// oneapi/mkl.hpp, by the name that it had before oneMKL 2021.1.
#pragma once

#include <oneapi/mkl.hpp>
