// The names that DPC++ gave these before SYCL 2020 did.
#pragma once

#include <sycl/functional.hpp>
#include <sycl/memory_enums.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::maximum;
using sycl::memory_order;
using sycl::memory_scope;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;
using sycl::sub_group;

} // namespace sycl::ext::oneapi
