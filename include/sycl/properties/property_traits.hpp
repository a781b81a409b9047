// DPC++'s name for this header.
#pragma once

#include <sycl/property_list.hpp>
