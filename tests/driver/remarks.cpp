// A remark stands at the access or loop that kept its kernel scalar, in the user's own source.
// RUN: sheaf++ -fsycl -fsheaf-cpu-levels=3 -qopt-report=2 -S -emit-llvm %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: sheaf++ -fsycl -qopt-report -qopt-report=0 -### -c %s 2>&1 | not grep Rpass
#include <sycl/sycl.hpp>

void kernels(sycl::handler &group, const sycl::accessor<float> &values, const int *starts,
             int *lock) {
  // CHECK: remarks.cpp:[[# @LINE + 1]]:{{.*}} remark: kernel 'plain': vectorised
  group.parallel_for<class plain>(64, [=](std::size_t at) { values[at] = 1; });

  group.parallel_for<class rows>(64, [=](std::size_t row) {
    float sum = 0;
    // CHECK: remarks.cpp:[[# @LINE + 1]]:5: remark: kernel 'rows': stays scalar because this loop
    for (int at = starts[row]; at < starts[row + 1]; ++at) {
      sum += values[at] * values[starts[at]];
    }
    values[row] = sum;
  });

  group.parallel_for<class scatter>(64, [=](std::size_t at) {
    int *const to = lock + starts[at];
    // CHECK: remarks.cpp:[[# @LINE + 1]]:{{.*}} remark: kernel 'scatter': {{.*}} this scattered store
    to[0] = to[100] = to[200] = to[300] = to[400] = to[500] = 0;
  });

  group.parallel_for<class spin>(64, [=](std::size_t at) {
    sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> turn(*lock);
    // CHECK: remarks.cpp:[[# @LINE + 1]]:5: remark: kernel 'spin': {{.*}} waits on an atomic
    while (turn.load() != static_cast<int>(at)) {
    }
    ++turn;
  });

  group.parallel_for<class large>(64, [=](std::size_t at) {
    float table[100'000];
    // CHECK: remarks.cpp:[[# @LINE + 1]]:{{.*}} remark: kernel 'large': {{.*}} private memory
    table[starts[at]] = 1;
    values[at] = table[starts[0]];
  });
}
