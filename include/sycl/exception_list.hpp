// DPC++'s name for this header.
#pragma once

#include <sycl/exception.hpp>
