#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const fft problem(session.size());
  constexpr int length = fft::length, middle = fft::group_size;
  const phasor *samples = session.upload(problem.samples);
  auto *spectra = session.output<phasor>(problem.n);
  const sycl::nd_range<1> grid = bench::covering(problem.signals * middle, middle);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<phasor, 1> signal(sycl::range<1>(length), handler);
      handler.parallel_for(grid, [=](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0), first = item.get_group(0) * length;
        phasor a = samples[first + i], b = samples[first + i + middle];
        for (int span = 1; span < length; span *= 2) {
          const int k = i & (span - 1), to = 2 * i - k;
          const float angle =
              static_cast<float>(-fft::pi) * static_cast<float>(k) / static_cast<float>(span);
          const float cosine = sycl::cos(angle), sine = sycl::sin(angle);
          const phasor turned = {b.re * cosine - b.im * sine, b.re * sine + b.im * cosine};
          signal[to] = {a.re + turned.re, a.im + turned.im};
          signal[to + span] = {a.re - turned.re, a.im - turned.im};
          sycl::group_barrier(item.get_group());
          a = signal[i];
          b = signal[i + middle];
          sycl::group_barrier(item.get_group());
        }
        spectra[first + i] = a;
        spectra[first + i + middle] = b;
      });
    });
  });
  problem.check(session.download(spectra, problem.n));
}
