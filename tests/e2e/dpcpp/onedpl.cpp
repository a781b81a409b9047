// oneDPL's algorithms with a device policy, against the standard library's. The sizes reach its
// paths for one work-item, one work-group and many.
#if __has_include(<oneapi/dpl/execution>)
// oneDPL must come before the standard headers.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>

#include "expect.hpp"

#include <random>

namespace {

namespace dpl = oneapi::dpl;
using numbers = std::vector<int>;

void check_algorithms(std::size_t size) {
  std::mt19937 random(size);
  numbers given(size), want(size);
  for (int &each : given) each = static_cast<int>(random() % 2001) - 1000;

  const auto policy = dpl::execution::make_device_policy(test::queue());
  int *const in = sycl::malloc_device<int>(size, test::queue());
  int *const out = sycl::malloc_device<int>(size, test::queue());
  test::queue().copy(given.data(), in, size).wait();
  const auto fetch = [&](std::size_t count) {
    numbers got(count);
    test::queue().copy(out, got.data(), count).wait();
    return got;
  };

  CHECK_EQ(dpl::reduce(policy, in, in + size, 7), std::reduce(given.begin(), given.end(), 7));

  const auto affine = [](int x) { return 3 * x - 1; };
  dpl::transform(policy, in, in + size, out, affine);
  std::transform(given.begin(), given.end(), want.begin(), affine);
  CHECK(fetch(size) == want);

  dpl::inclusive_scan(policy, in, in + size, out);
  std::inclusive_scan(given.begin(), given.end(), want.begin());
  CHECK(fetch(size) == want);
  dpl::exclusive_scan(policy, in, in + size, out, 5);
  std::exclusive_scan(given.begin(), given.end(), want.begin(), 5);
  CHECK(fetch(size) == want);

  const auto is_kept = [](int x) { return x % 3 == 0; };
  const int *const end = dpl::copy_if(policy, in, in + size, out, is_kept);
  want.erase(std::copy_if(given.begin(), given.end(), want.begin(), is_kept), want.end());
  CHECK(fetch(end - out) == want);

  // A comparison of the program's own takes the merge sort, and a plain one the radix sort.
  const auto by_size = [](int a, int b) { return a * a < b * b; };
  test::queue().copy(in, out, size).wait();
  dpl::stable_sort(policy, out, out + size, by_size);
  want = given;
  std::stable_sort(want.begin(), want.end(), by_size);
  CHECK(fetch(size) == want);
  {
    sycl::buffer keys(given);
    dpl::sort(policy, dpl::begin(keys), dpl::end(keys));
  }
  std::sort(want.begin(), want.end());
  CHECK(given == want);

  sycl::free(in, test::queue());
  sycl::free(out, test::queue());
}

} // namespace

int main() {
  for (const std::size_t size : {1, 31, 1000, 5000, 16385, 300007}) check_algorithms(size);
}

#else
#include <cstdio>

int main() {
  std::puts("oneDPL's headers are not in CPLUS_INCLUDE_PATH");
  return 77;
}
#endif
