// DPC++'s name for this header.
#pragma once

#include <sycl/legacy_image.hpp>
