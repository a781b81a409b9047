// A kernel's first launch has its local accessors' shapes as constants, with no lowering program
// and one compilation. SHEAF_SPECIALIZE=off forbids that.
// RUN: sheaf++ -fsycl -O2 -fsheaf-cpu-levels=1 -fsycl-targets=nvptx64-nvidia-cuda %s \
// RUN:   -fno-sheaf-cubin %test_driver -o %t
// RUN: export SHEAF_LOWERING_LOG=/dev/stderr SHEAF_CACHE_SIZE=0
// RUN: SHEAF_SPECIALIZE=on SHEAF_LOWERING_PROGRAM=absent %t %t.ptx 2>&1 | FileCheck %s
// RUN: %if ptxas %{ ptxas --warning-as-error -arch=sm_90 -o /dev/null %t.ptx %}

// The approximate function rules out lowered variants, but not quick ones.
// RUN: SHEAF_SPECIALIZE=eager %t %t.ptx 2>&1 | FileCheck %s --check-prefixes=EAGER,CHECK
// EAGER:      'turn': gets no variants
// CHECK:      'turn': quick variant 1 runs
// CHECK-NEXT: stride 16, 1 compiled
// CHECK-NEXT: stride 16, 1 compiled
// CHECK-NEXT: 'turn': quick variant 2 runs
// CHECK-NEXT: stride 17, 2 compiled
// CHECK-NEXT: 'turn': quick variant 3 runs
// CHECK-NEXT: stride 18, 3 compiled
// CHECK-NEXT: 'turn': quick variant 4 runs
// CHECK-NEXT: stride 19, 4 compiled
// CHECK-NEXT: 'turn': no quick variant fits
// CHECK-NEXT: stride %rd{{[0-9]+}}, 5 compiled
// CHECK-NEXT: 'turn': quick variant 1 runs
// CHECK-NEXT: stride 16, 5 compiled

// RUN: SHEAF_SPECIALIZE=off %t %t.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=variant
// OFF-COUNT-7: stride %rd{{[0-9]+}}, 1 compiled

// Without that function, lowered variants come first.
// RUN: sed 's/sycl::native::exp//' %s > %t.exact.cpp
// RUN: sheaf++ -fsycl -O2 -fsheaf-cpu-levels=1 %t.exact.cpp %test_driver -o %t
// RUN: SHEAF_SPECIALIZE=eager %t %t.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOWERED --implicit-check-not=quick
// LOWERED: 'turn': variant 1 runs
// LOWERED: 'turn': variant 4 runs
#include "check.hpp"
#include "tests/unit/cuda/test_driver.hpp"

#include <fstream>
#include <iostream>

using test_driver::control;

int main(int count, char **arguments) {
  CHECK_EQ(count, 2);
  sycl::queue queue(sycl::gpu_selector_v);
  float *const out = sycl::malloc_device<float>(256, queue);
  for (const std::size_t row_length : {16, 16, 17, 18, 19, 20, 16}) {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<float, 2> tile({16, row_length}, group);
      group.parallel_for<class turn>(
          sycl::nd_range<2>({16, 16}, {16, 16}), [=](sycl::nd_item<2> item) {
            const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
            tile[y][x] = out[y * 16 + x];
            sycl::group_barrier(item.get_group());
            out[y * 16 + x] = sycl::native::exp(tile[x][y]);
          });
    });
    queue.wait();
    const std::string &ptx = control().modules.at(control().launches.back().module);
    const std::size_t end = ptx.find("; // sheaf-stride"), start = ptx.rfind(", ", end) + 2;
    if (end == std::string::npos) continue;
    std::cerr << "stride " << ptx.substr(start, end - start) << ", " << control().modules.size()
              << " compiled\n";
  }
  std::ofstream(arguments[1]) << control().modules.at(0);
  sycl::free(out, queue);
}
