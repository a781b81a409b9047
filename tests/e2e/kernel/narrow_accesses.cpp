// Work-items that skip an access to bytes or shorts leave those elements, and the page after the
// array, alone.
// BUILD: -O2 -fsheaf-vectorize=always
// BACKENDS: native_cpu
#include "check.hpp"
#include "shared_array.hpp"
#include "system.hpp"

namespace {

template <class T, int Width> void check(int items, int period) {
  static char *const hole = test::page_before_a_hole() + test::page_bytes;
  T *const values = reinterpret_cast<T *>(hole) - items * Width;
  for (int at = 0; at < items * Width; ++at) values[at] = T(at);

  test::queue()
      .parallel_for(128,
                    [=](std::size_t item) {
                      if (item >= std::size_t(items) || int(item) % period == 1) return;
                      T own[Width];
                      for (int k = 0; k < Width; ++k) own[k] = values[item * Width + k];
                      for (int k = 0; k < Width; ++k)
                        values[item * Width + k] = own[Width - 1 - k] + 1;
                    })
      .wait();
  for (int at = 0; at < items * Width; ++at) {
    const int item = at / Width, mirrored = item * Width + Width - 1 - at % Width;
    CHECK_EQ(values[at], T(item % period == 1 ? at : mirrored + 1));
  }
}

} // namespace

int main() {
  if (test::is_checked) {
    std::puts("the checker keeps kernels from pages that are not USM");
    return 77;
  }
  for (const int items : {1, 64, 101})
    for (const int period : {1, 3, 40}) {
      check<std::uint8_t, 1>(items, period);
      check<std::uint8_t, 3>(items, period);
      check<std::uint16_t, 1>(items, period);
      check<std::uint16_t, 8>(items, period);
    }
}
