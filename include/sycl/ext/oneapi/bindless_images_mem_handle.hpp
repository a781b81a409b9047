// DPC++'s name for this header.
#pragma once

#include <sycl/ext/oneapi/bindless_images_memory.hpp>
