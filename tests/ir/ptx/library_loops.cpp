// With -g, a loop inside Sheaf's headers still names its own function, though its code does not.
// RUN: sheaf++ -fsycl -O0 -g -fsycl-targets=nvptx64-nvidia-cuda -fno-sheaf-cubin -c %s -o %t.o
// RUN: strings %t.o | grep '\.loc'
#include <sycl/sycl.hpp>

void stage(sycl::handler &group, int *values) {
  const sycl::local_accessor<int> copy(45, group);
  group.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
    const auto near = copy.get_multi_ptr<sycl::access::decorated::legacy>();
    item.wait_for(item.async_work_group_copy(near, sycl::global_ptr<int>(values), 45, 3));
    values[item.get_local_id(0)] = copy[44 - item.get_local_id(0)];
  });
}
