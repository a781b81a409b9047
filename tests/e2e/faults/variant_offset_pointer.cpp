// Ported code shifts a pointer out of its array, as in `a - lo`, and indexes back. That it then
// points into another array must not make a variant take the two for apart.
// BACKENDS: native_cpu cuda
#include "check.hpp"
#include "shared_array.hpp"
#include "system.hpp"

namespace {

using test::queue;

constexpr long count = 4096;
constexpr int rounds = 64;

/// `alias(i)` is `a[i]` by another way. It goes through `other`, which points into another array.
template <class Alias> void check_alias(int *a, Alias alias) {
  queue()
      .parallel_for(count,
                    [=](sycl::id<1> id) {
                      const long i = static_cast<long>(id[0]);
                      int &same = alias(i);
                      a[i] = 0;
                      for (int k = 0; k < rounds; ++k) {
                        same += 1;
                        a[i] ^= k;
                      }
                    })
      .wait();
  int expected = 0;
  for (int k = 0; k < rounds; ++k) expected = (expected + 1) ^ k;
  for (long i = 0; i < count; ++i) CHECK_EQ(a[i], expected);
}

void check_all(int *a, int *other, long *stored) {
  const long distance = *stored = a - other;
  check_alias(a, [=](long i) -> int & { return other[distance + i]; });
  check_alias(a, [=](long i) -> int & { return other[*stored + i]; });
  check_alias(a, [=](long i) -> int & { return other[a - other + i]; });
}

// The checker keeps kernels out of plain host memory.
#ifndef __SHEAF_CHECK__
/// Buffers that work in one host array are a known distance apart.
void check_constant_shift() {
  alignas(128) int data[2 * count] = {};
  sycl::buffer<int> low(data, count), high(data + count, count);
  const sycl::host_accessor hold_low(low), hold_high(high);
  int *const first = data, *const second = data + count;
  check_alias(second, [=](long i) -> int & { return first[count + i]; });
  check_alias(first, [=](long i) -> int & { return second[i - count]; });
}
#endif

} // namespace

int main() {
  test::set_variable("SHEAF_SPECIALIZE", "eager");
  const auto one = test::shared_array<int>(count), two = test::shared_array<int>(count);
  const auto stored = test::shared_array<long>(1);
  check_all(one.get(), two.get() + count / 2, stored.get());
  check_all(two.get(), one.get(), stored.get());
#ifndef __SHEAF_CHECK__
  if (queue().get_device().is_cpu()) check_constant_shift();
#endif
}
