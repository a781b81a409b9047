#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const convolution problem(session.size());
  constexpr int radius = convolution::radius, taps = convolution::taps;
  const int height = problem.height, width = problem.width;
  std::vector<float> filtered(problem.pixels, NAN);
  {
    const sycl::range<2> shape(height, width);
    sycl::buffer<float, 2> image_buffer(problem.image.data(), shape);
    sycl::buffer<float, 2> filter_buffer(problem.filter.data(), sycl::range<2>(taps, taps));
    sycl::buffer<float, 2> filtered_buffer(filtered.data(), shape);

    session.measure(problem.work(), [&] {
      session.queue.submit([&](sycl::handler &handler) {
        sycl::accessor image(image_buffer, handler, sycl::read_only);
        sycl::accessor filter(filter_buffer, handler, sycl::read_only);
        sycl::accessor out(filtered_buffer, handler, sycl::write_only, sycl::no_init);
        handler.parallel_for(shape, [=](sycl::id<2> pixel) {
          const int y = pixel[0], x = pixel[1];
          float sum = 0;
          for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
              const int row = sycl::clamp(y + dy, 0, height - 1);
              const int column = sycl::clamp(x + dx, 0, width - 1);
              sum += filter[dy + radius][dx + radius] * image[row][column];
            }
          }
          out[pixel] = sum;
        });
      });
    });
  }
  problem.check(filtered);
}
