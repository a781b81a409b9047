#include <sycl/sycl.hpp>

#include <sycl/ext/intel/experimental/grf_size_properties.hpp>

int main() {
  namespace intel = sycl::ext::intel::experimental;
  using sycl::ext::oneapi::experimental::properties;
  sycl::queue queue(sycl::property::queue::in_order{});
  float *const value = sycl::malloc_shared<float>(1, queue);
  queue.single_task(properties{intel::grf_size<256>}, [=] { *value = 2; });
  if (queue.get_device().has(sycl::aspect::fp64))
    queue.single_task(properties{intel::grf_size_automatic}, [=] {
      *value = static_cast<float>(sycl::pow(double{*value}, 3.5 + *value));
    });
  queue.wait_and_throw();
  std::cout << static_cast<int>(*value) << '\n';
  sycl::free(value, queue);
}
