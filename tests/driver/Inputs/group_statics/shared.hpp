#pragma once

#include <sycl/sycl.hpp>

using sycl::ext::oneapi::experimental::work_group_static;

extern work_group_static<int> common;

inline int &of_the_program() {
  work_group_static<int> own;
  return own;
}

static int &of_this_file() {
  work_group_static<int> own;
  return own;
}

SYCL_EXTERNAL void store_elsewhere();
