// A file that is crowded with kernels leaves the vector code of its larger ones to their launches.
// REQUIRES: avx2
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sheaf++ -fsycl -O0 -I %S/../e2e/support %s -o app
// RUN: llvm-nm app | FileCheck %s --implicit-check-not='long_chain{{.*}}_v{{[234]}}'
// CHECK: sheaf_kernel_tiny_v{{[34]}}
//
// Only the kernels that run are lowered.
// RUN: %cpu SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log ./app meet && grep -c lowered log | grep -x 2
//
// Without lowering the baseline code runs.
// RUN: %cpu SHEAF_CACHE_DIR=cold SHEAF_LOWERING_PROGRAM=absent ./app meet
//
// A file with few kernels has all its code.
// RUN: sheaf++ -fsycl -O0 -I %S/../e2e/support -DKERNELS=1 -c %s -o few.o
// RUN: llvm-nm few.o | grep -c 'long_chain.*_v[34]' | grep -x 2
#include "check.hpp"
#include "shared_array.hpp"

#ifndef KERNELS
#define KERNELS 18
#endif

#define FOUR(step) step step step step

constexpr unsigned scramble(unsigned value, unsigned salt) {
  FOUR(FOUR(FOUR(FOUR(value = (value ^ value >> 7) * salt + (value >> 3);))))
  return value;
}

template <unsigned Salt, bool Meets = false> struct long_chain {
  unsigned *values;

  void operator()(sycl::nd_item<1> item) const {
    const unsigned result = scramble(values[item.get_global_id(0)], Salt);
    if (Meets) sycl::group_barrier(item.get_sub_group());
    values[item.get_global_id(0)] = result;
  }
};

void count_up(unsigned *all) {
  test::queue().parallel_for<class tiny>(32, [=](std::size_t i) { all[i] = i; });
}

template <unsigned Salt, bool Meets = false> void check() {
  const auto values = test::shared_array<unsigned>(32);
  count_up(values.get());
  test::queue().parallel_for(sycl::nd_range<1>(32, 32), long_chain<Salt, Meets>{values.get()});
  test::queue().wait();
  for (unsigned i = 0; i < 32; ++i) CHECK_EQ(values[i], scramble(i, Salt));
}

template <unsigned... Numbers>
void check_one(int which, std::integer_sequence<unsigned, Numbers...>) {
  ((Numbers == which ? check<2 * Numbers + 3>() : void()), ...);
}

int main(int count, char **) {
  check_one(count > 9 ? count : 0, std::make_integer_sequence<unsigned, KERNELS>());
  if (count > 1) check<3, true>();
}
