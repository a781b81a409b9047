// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/weak_object.hpp>
