// A kernel over a two-dimensional range, with shared memory. Each work-item loops for as long as
// its own point needs; -Rpass=sheaf-vectorize shows that the CPU still runs many at once.
#include <sycl/sycl.hpp>

#include <iostream>
#include <string_view>

int main() {
  constexpr std::size_t rows = 23, columns = 78;
  static constexpr std::string_view shades = " .:-=+*#%@";
  constexpr int steps_per_shade = 4, most_steps = steps_per_shade * (shades.size() - 1);

  sycl::queue queue;
  std::cout << "Running on " << queue.get_device().get_info<sycl::info::device::name>() << '\n';

  char *picture = sycl::malloc_shared<char>(rows * columns, queue);
  queue.parallel_for(sycl::range(rows, columns), [=](sycl::item<2> pixel) {
    const sycl::float2 c(-2.1f + 3.0f * pixel[1] / columns, -1.1f + 0.1f * pixel[0]);
    sycl::float2 z(0);
    int steps = 0;
    for (; steps < most_steps && sycl::dot(z, z) < 4; ++steps)
      z = sycl::float2(z.x() * z.x() - z.y() * z.y(), 2 * z.x() * z.y()) + c;
    picture[pixel.get_linear_id()] = shades[steps / steps_per_shade];
  });
  queue.wait();

  for (std::size_t row = 0; row < rows; ++row)
    std::cout << std::string_view(picture + row * columns, columns) << '\n';
  sycl::free(picture, queue);
}
