// DPC++'s name for this header.
#pragma once

#include <sycl/sub_group.hpp>
