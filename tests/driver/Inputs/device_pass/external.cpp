#include "side.hpp"

SYCL_EXTERNAL int other_side() { return side(); }
