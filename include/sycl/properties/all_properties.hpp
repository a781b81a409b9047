// DPC++'s name for these headers.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
