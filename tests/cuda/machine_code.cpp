// Which builds embed machine code, and what it is made of. A script stands in for ptxas: its cubin
// is the PTX under a line that names the architecture, which the test driver can load.
// RUN: rm -rf %t.kit && mkdir -p %t.kit/bin
// RUN: printf '#!/bin/sh\n{ echo "// cubin $1"; cat "$2"; } > "$4"\n' > %t.kit/bin/ptxas
// RUN: chmod +x %t.kit/bin/ptxas
// DEFINE: %{build} = sheaf++ -fsycl -O2 -fsheaf-cpu-levels=1 --cuda-path=%t.kit %s %test_driver -o %t

// The local accessor's shape is a constant in the cubin, and nothing is compiled at the launch.
// RUN: %{build} -fsycl-targets=nvidia_gpu_sm_90
// RUN: %t | FileCheck %s --check-prefixes=CUBIN,CHECK
// CUBIN: // cubin -arch=sm_90
// PTX-NOT: cubin
// CUBIN: griddepcontrol.wait
// CHECK: , 17; // sheaf-stride

// With no architecture named, it is for the cards of the machine that compiles.
// RUN: TEST_CUDA_CARDS=86,90 SHEAF_CACHE_SIZE=0 %{build} -fsycl-targets=nvptx64-nvidia-cuda
// RUN: %t | FileCheck %s --check-prefixes=CUBIN,CHECK
// RUN: TEST_CUDA_CARDS=75 %t | FileCheck %s --check-prefixes=PTX,CHECK

// RUN: %{build} -fsycl-targets=nvidia_gpu_sm_90 -fno-sheaf-cubin
// RUN: %t | FileCheck %s --check-prefixes=PTX,CHECK

// A ptxas that fails leaves the PTX, and a remark says why.
// RUN: printf '#!/bin/sh\necho unknown target >&2; exit 1\n' > %t.kit/bin/ptxas
// RUN: %{build} -fsycl-targets=nvidia_gpu_sm_90 -Werror -Rpass-missed=sheaf-machine-code 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAILED
// RUN: %t | FileCheck %s --check-prefixes=PTX,CHECK
// FAILED: kernel 'turn': no machine code for sm_90: {{.*}} failed: unknown target

// RUN: %if ptxas %{ sheaf++ -fsycl -O2 -fsheaf-cpu-levels=1 -fsycl-targets=nvidia_gpu_sm_90 -c %s \
// RUN:   -I %S/../.. -o - | grep -a '\.text\.sheaf_kernel' > /dev/null %}
#include "tests/unit/cuda/test_driver.hpp"

#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue(sycl::gpu_selector_v);
  float *const out = sycl::malloc_device<float>(256, queue);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<float, 2> tile({16, 17}, group);
    group.parallel_for<class turn>(
        sycl::nd_range<2>({16, 16}, {16, 16}), [=](sycl::nd_item<2> item) {
          const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
          tile[y][x] = out[y * 16 + x];
          sycl::group_barrier(item.get_group());
          out[y * 16 + x] = tile[x][y];
        });
  });
  queue.wait();
  std::puts(test_driver::control().modules.at(0).c_str());
  sycl::free(out, queue);
}
