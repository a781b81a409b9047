// syclcompat loads a kernel library from a file and from memory. This file is both sides.
//
// RUN: sheaf++ -fsycl -Wall -Wextra -Werror -DLIBRARY -shared -fPIC -fvisibility=hidden %s -o %t.so
// RUN: sheaf++ -fsycl -Wall -Wextra -Werror -DSYCLCOMPAT_VERBOSE -O0 %s -o %t
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:0 %t %t.so %s | FileCheck %s
// RUN: not sheaf++ -fsycl -DSYCLCOMPAT_USM_LEVEL_NONE -E %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-USM
#include <syclcompat/kernel.hpp>
#include <syclcompat/util.hpp>

namespace sc = syclcompat;

#ifdef LIBRARY

extern "C" SYCLCOMPAT_EXPORT void add_wrapper(sycl::queue &q, const sycl::nd_range<3> &extent,
                                              unsigned int, void **arguments, void **extra) {
  static int calls = 0;
  sc::args_selector<2, 0, void(int *, int)> given(arguments, extra);
  // The library and the program have one default queue between them.
  const int amount = q == sc::get_default_queue() ? given.get<1>() + ++calls : 0;
  q.parallel_for(extent, [out = given.get<0>(), amount](sycl::nd_item<3> item) {
    out[item.get_global_linear_id()] += amount;
  });
}

#else

#include <fstream>

int main(int, char **argv) {
  // CHECK: {{^}}0: {{.+}}
  sycl::queue q = sc::get_default_queue();
  int *out = sc::malloc_shared<int>(8), amount = 10;
  sc::fill(out, 0, 8);
  void *arguments[] = {static_cast<void *>(&out), &amount};
  std::cerr.rdbuf(std::cout.rdbuf());

  std::ifstream file(argv[1], std::ios::binary);
  const std::string image(std::istreambuf_iterator<char>(file), {});
  // Each load counts its calls afresh, and unloading waits.
  // CHECK-NEXT: 23
  // CHECK-NEXT: 46
  // CHECK-NEXT: 69
  sc::kernel_library library;
  for (int round = 0; round < 3; ++round) {
    library = round == 1 ? sc::load_kernel_library_mem(image.data()) //
                         : sc::load_kernel_library(argv[1]);
    sc::kernel_function add = sc::get_kernel_function(library, "add");
    sc::invoke_kernel_function(add, q, {1, 1, 2}, {1, 2, 2}, 0, arguments, nullptr);
    add(q, {{1, 1, 8}, {1, 1, 8}}, 0, arguments, nullptr);
    sc::unload_kernel_library(library);
    std::cout << out[7] << '\n';
  }

  // CHECK-NEXT: this kernel library is not loaded
  SYCLCOMPAT_CHECK_ERROR(sc::unload_kernel_library(library));
  // CHECK-NEXT: does not export missing_wrapper
  SYCLCOMPAT_CHECK_ERROR(sc::get_kernel_function(sc::load_kernel_library(argv[1]), "missing"));
  // CHECK-NEXT: cannot read absent.so: No such file
  SYCLCOMPAT_CHECK_ERROR(sc::load_kernel_library("absent.so"));
  // CHECK-NEXT: cannot load {{.*}}compat_library.cpp: {{.*}}ELF
  SYCLCOMPAT_CHECK_ERROR(sc::load_kernel_library(argv[2]));
  // CHECK-NEXT: must be a 64-bit little-endian ELF file
  SYCLCOMPAT_CHECK_ERROR(sc::load_kernel_library_mem(".version 7.0"));
  // CHECK-NEXT: this kernel_function is empty
  SYCLCOMPAT_CHECK_ERROR(
      sc::invoke_kernel_function({}, q, {1, 1, 1}, {1, 1, 1}, 0, arguments, nullptr));
  sc::free(out);
}

#endif

// NO-USM: SYCLCOMPAT_USM_LEVEL_NONE is not supported
