// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/experimental/root_group.hpp>
