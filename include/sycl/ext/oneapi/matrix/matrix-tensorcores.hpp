// DPC++ has a header of this name.
#pragma once

#include <sycl/ext/oneapi/matrix/matrix.hpp>
