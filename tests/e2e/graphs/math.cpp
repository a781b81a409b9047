// Calls of the math library replay with the data of the moment.
// BUILD: -O0 -qmkl
// NOT ON x86_64-w64-mingw32: Debian has no OpenBLAS for Windows
#include "check.hpp"
#include "shared_array.hpp"

#include <oneapi/mkl/blas.hpp>

int main() {
  test::require(sycl::aspect::usm_shared_allocations);
  constexpr int side = 24, cells = side * side;
  sycl::queue &queue = test::queue();
  const auto input = test::shared_array<float>(cells), output = test::shared_array<float>(cells);
  float *const work = sycl::malloc_device<float>(2 * cells, queue);

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.fill(work + cells, 1.0F, cells);
  queue.copy(input.get(), work, cells);
  constexpr auto as_is = oneapi::mkl::transpose::nontrans;
  oneapi::mkl::blas::column_major::gemm(queue, as_is, as_is, side, side, side, 1.0F, work, side,
                                        work, side, 2.0F, work + cells, side);
  queue.copy(work + cells, output.get(), cells);
  graph.end_recording();

  auto ready = graph.finalize();
  for (int round = 1; round <= 3; ++round) {
    std::fill_n(input.get(), cells, round);
    queue.ext_oneapi_graph(ready).wait_and_throw();
    CHECK_EQ(std::count(output.get(), output.get() + cells, side * round * round + 2), cells);
  }
  sycl::free(work, queue);
}
