// AddressSanitizer guards USM of any size, and a request that is too large still returns null.
// RUN: sheaf++ -fsycl -O0 -Xarch_host -fsanitize=address %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 ASAN_OPTIONS=symbolize=0
// RUN: for size in 100 300000 1000000; do \
// RUN:   not %t $size $size 2>&1 | grep heap-buffer-overflow && not %t $size -1 2>&1 | grep heap-buffer-overflow \
// RUN:   && not %t $size 0 2>&1 | grep heap-use-after-free || exit; done
// RUN: %t 10000000000000 0 | grep 'no room'
//
// RUN: not sheaf++ -fsycl -Xarch_host -fsanitize=address -Xarch_device -fsanitize=address -c %s 2>&1 \
// RUN:   | grep "'-Xarch_device -fsanitize=address' cannot be combined with '-fsanitize=address'"
// RUN: not sheaf++ -fsycl -Xarch_device -fsanitize=undefined -c %s 2>&1 | grep "no 'undefined' sanitizer"
// RUN: sheaf++ -fsycl -Xsycl-target-frontend=spir64 '-g -fsanitize=memory' -### -c %s 2>&1 | grep __SHEAF_CHECK__
#include <sycl/sycl.hpp>

int main(int, char **arguments) {
  sycl::queue queue;
  auto *const data = sycl::malloc_shared<double>(std::stoul(arguments[1]), queue);
  if (!data) {
    std::cout << "no room\n";
    return 0;
  }
  const long index = std::stol(arguments[2]);
  if (index == 0) sycl::free(data, queue);
  data[index] = 1;
}
