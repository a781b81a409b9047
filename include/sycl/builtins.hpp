// All built-in functions. They work in kernels and on the host.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native_math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>
