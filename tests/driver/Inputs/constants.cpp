// Kernels that read every kind of constant, in a program that must survive any usual flag.
#include <sycl/sycl.hpp>

#include <string_view>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace {

const float scale = 0.5f;
constexpr int primes[] = {2, 3, 5, 7};
constexpr std::array<const char *, 2> words{"one", "three"};
constexpr std::string_view digits = "0123";

struct limits {
  static constexpr int most = 2;
};

int square(int x) { return x * x; }
template <int (*Function)(int)> int apply(int x) { return Function(x); }
auto plus_after(int (*function)(int), int more) {
  return [=](int x) { return function(x) + more; };
}

int cube(int i) {
  static const int table[] = {0, 1, 8, 27};
  return table[i];
}

// A kernel may make polymorphic objects, and reach their virtual bases.
struct base {
  virtual ~base() = default;
  int value = 0;
};
struct derived : virtual base {};

int visit(int i) {
  const std::variant<int, float> either[] = {0, 0.5f};
  return std::visit([](auto x) { return static_cast<int>(x); }, either[i % 2]);
}

int expression(int i) {
  derived objects[4];
  objects[i].value = i;
  return primes[i] + static_cast<int>(std::strlen(words[i % 2])) + (digits[i] - '0') +
         std::min(i, limits::most) + apply<square>(i) + plus_after(square, i)(3) + cube(i) +
         visit(i) + objects[i].value + static_cast<int>(scale * static_cast<float>(2 * i));
}

} // namespace

int main() {
  constexpr int size = 64;
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(size, queue);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> shared(size, group);
    group.parallel_for(sycl::nd_range<1>(size, size),
                       [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
                         const int i = item.get_local_id(0);
                         shared[i] = expression(i % 4);
                         sycl::group_barrier(item.get_group());
                         out[i] = shared[size - 1 - i] + item.get_sub_group().get_local_range()[0];
                       });
  });
  queue.wait();

  const int want[] = {14 + 8, 24 + 8, 39 + 8, 71 + 8};
  int wrong = 0;
#ifdef _OPENMP
  omp_set_num_threads(2);
#pragma omp parallel for reduction(+ : wrong)
#endif
  for (int i = 0; i < size; ++i) wrong += out[i] != want[3 - i % 4];
  sycl::free(out, queue);
  return wrong;
}
