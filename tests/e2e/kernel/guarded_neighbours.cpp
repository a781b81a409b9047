// A stencil that tests its neighbours' indices reads nothing beyond its array, which ends at a
// hole.
// BUILD: -O3 -ffast-math
// BUILD: -O2
// BACKENDS: native_cpu
#include "check.hpp"
#include "shared_array.hpp"
#include "system.hpp"

namespace {

template <class T> void check(std::size_t side) {
  static char *const hole = test::page_before_a_hole() + test::page_bytes;
  T *const in = reinterpret_cast<T *>(hole) - side * side;
  std::fill_n(in, side * side, T(1));
  T *const out = sycl::malloc_shared<T>(side * side, test::queue());

  // The first term of a sum is the one whose load LLVM would unmask.
  const T weight = T(side);
  test::queue()
      .parallel_for(sycl::range<2>(side, side),
                    [=](sycl::item<2> item) {
                      T sum = 0;
                      for (int down = 0; down <= 1; ++down) {
                        if (item[0] + down >= side) continue;
                        for (int right = 1; right >= -1; --right)
                          if (item[1] + right < side)
                            sum += weight * in[(item[0] + down) * side + item[1] + right];
                      }
                      out[item.get_linear_id()] = sum;
                    })
      .wait();
  for (std::size_t at = 0; at < side * side; ++at) {
    const std::size_t rows = at / side + 1 < side ? 2 : 1;
    const std::size_t columns = 3 - (at % side == 0) - (at % side + 1 == side);
    CHECK_EQ(out[at], T(side * rows * columns));
  }
  sycl::free(out, test::queue());
}

} // namespace

int main() {
  if (test::is_checked) {
    std::puts("the checker keeps kernels from pages that are not USM");
    return 77;
  }
  for (const std::size_t side : {16, 37, 64}) {
    check<float>(side);
    check<double>(side);
    check<int>(side);
  }
}
