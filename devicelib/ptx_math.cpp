// Stands in for NVIDIA's libdevice where no CUDA toolkit is installed, under that library's names.
#define SHEAF_NAME(function) __nv_##function
#include "devicelib/math/c_functions.hpp"
