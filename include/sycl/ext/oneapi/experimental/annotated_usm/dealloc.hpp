// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/experimental/annotated_usm/alloc_base.hpp>
