// With no lowering program, a range of N x 1 runs an image that the program holds. Rows of two ask
// for lowering, and run the general image.
//
// REQUIRES: aarch64-linux-gnu || x86_64-w64-mingw32
// DEFINE: %{run} = env SHEAF_CACHE_SIZE=0 SHEAF_LOWERING_LOG=log %{launch}
// RUN: rm -rf %t && mkdir %t && cd %t && %build -fsycl-targets=native_cpu %s -o app.exe
// RUN: %{run} ./app.exe 1 && test ! -e log
// RUN: %{run} ./app.exe 2 && grep -q kernel log
#include <sycl/sycl.hpp>

#include <string>

namespace {

template <int Dimensions> bool visits_each_once(sycl::range<Dimensions> shape) {
  sycl::queue queue;
  auto *const ids = sycl::malloc_shared<std::size_t>(shape.size(), queue);
  queue.fill(ids, std::size_t{1}, shape.size()).wait();
  queue
      .parallel_for(shape,
                    [=](sycl::item<Dimensions> item) { ids[item.get_linear_id()] += item[0]; })
      .wait();
  bool is_right = true;
  for (std::size_t at = 0; at < shape.size(); ++at)
    is_right &= ids[at] == 1 + at / (shape.size() / shape[0]);
  sycl::free(ids, queue);
  return is_right;
}

} // namespace

int main(int, char **arguments) {
  const std::size_t row = std::stoul(arguments[1]);
  return visits_each_once<2>({5001, row}) && visits_each_once<3>({5001, 1, row}) &&
                 visits_each_once<3>({1001, 7, row})
             ? 0
             : 1;
}
