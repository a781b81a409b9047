// Queues, buffers and accessors, for programs that want less than sycl.hpp.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/attributes.hpp>
#include <sycl/detail/standard_headers.hpp>
#include <sycl/queue.hpp>
