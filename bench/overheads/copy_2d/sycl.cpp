// The bandwidth of a 2D copy with rows of 4 KiB, as a share of a 1D copy's of as many bytes.
// It is its own peer, so bench/run leaves it out: compile it with -O3 -I bench, and run it.
#include "support/sycl_session.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  sycl::queue &queue = session.queue;
  constexpr std::size_t width = 4096, pitch = width + 512, word = sizeof(std::uint32_t);
  const std::size_t rows = session.size() == bench::scale::gpu ? 1 << 18 : 1 << 16;

  std::vector<std::uint32_t> values(rows * pitch / word);
  std::iota(values.begin(), values.end(), 0);
  const std::uint32_t *const source = session.upload(values);
  std::uint32_t *const destination = session.output<std::uint32_t>(values.size());

  const auto rate = [&](const auto &copy) {
    const auto start = std::chrono::steady_clock::now();
    copy().wait();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return 2e-9 * static_cast<double>(rows * width) / taken.count();
  };
  const auto strided = [&] {
    return queue.ext_oneapi_memcpy2d(destination, pitch, source, pitch, width, rows);
  };

  strided();
  const std::vector<std::uint32_t> copied = session.download(destination, values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    if (copied[i] != (i * word % pitch < width ? values[i] : ~0U)) {
      std::fprintf(stderr, "word %zu of the 2D copy is wrong\n", i);
      return 1;
    }

  double best_1d = 0, best_2d = 0;
  for (int sample = 0; sample < 25; ++sample) {
    best_1d =
        std::max(best_1d, rate([&] { return queue.memcpy(destination, source, rows * width); }));
    best_2d = std::max(best_2d, rate(strided));
  }
  std::printf("1D %.1f GB/s, 2D %.1f GB/s, ratio %.3f\n", best_1d, best_2d, best_2d / best_1d);
}
