// sycl::span behaves as std::span does, in both standards.
// RUN: clang++ -std=c++17 -Wall -Wextra -Werror -I %root/include -fsyntax-only %s
// RUN: clang++ -std=c++20 -Wall -Wextra -Werror -I %root/include -fsyntax-only %s
#include <sycl/span.hpp>

#include <vector>

namespace {

template <class Wanted, class Got> constexpr bool is(const Got &) {
  return std::is_same_v<Wanted, Got>;
}

constexpr int digits[] = {0, 1, 2, 3, 4};
constexpr sycl::span all(digits);
static_assert(is<sycl::span<const int, 5>>(all) && sizeof all == sizeof(void *));
static_assert(is<sycl::span<const int>>(sycl::span(digits, 2)) && sycl::span(digits, 0).empty());
static_assert(sycl::span(digits + 1, digits + 3).back() == 2 && *all.rbegin() == 4);
static_assert(is<sycl::span<const int, 3>>(all.subspan<2>()) && all.subspan<2>().front() == 2);
static_assert(all.last<2>()[0] == 3 && all.first(3).size_bytes() == 3 * sizeof(int));
static_assert(decltype(sycl::as_bytes(all))::extent == sizeof digits);

static_assert(std::is_trivially_copyable_v<sycl::span<int>>);
static_assert(std::is_convertible_v<std::vector<int> &, sycl::span<const int>>);
static_assert(!std::is_constructible_v<sycl::span<int>, const std::vector<int> &>);
static_assert(!std::is_convertible_v<sycl::span<int>, sycl::span<int, 2>> &&
              std::is_constructible_v<sycl::span<int, 2>, sycl::span<int>>);
static_assert(!std::is_constructible_v<sycl::span<int, 2>, std::array<int, 3> &>);
static_assert(!std::is_default_constructible_v<sycl::span<int, 2>>);

#if __cplusplus >= 202002L
static_assert(std::ranges::borrowed_range<sycl::span<int>> && std::ranges::view<sycl::span<int>>);
static_assert(std::is_convertible_v<sycl::span<int>, std::span<int>>);
static_assert([] {
  std::vector<int> values{5, 6, 7};
  return sycl::span(values.begin() + 1, values.end()).size() == 2 &&
         sycl::span(values.cbegin(), 2).back() == 6;
}());
#endif

} // namespace
