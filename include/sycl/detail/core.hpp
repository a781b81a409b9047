// For programs that want less than sycl.hpp: what they get from DPC++'s header of this name.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/buffer.hpp>
#include <sycl/detail/attributes.hpp>
#include <sycl/detail/hierarchical_launch.hpp>
#include <sycl/detail/standard_headers.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/intel/experimental/kernel_execution_properties.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>
#include <sycl/vec.hpp>
