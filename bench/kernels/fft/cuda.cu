#include "support/cuda_session.cuh"

#include "problem.hpp"

constexpr int length = fft::length, middle = fft::group_size;

__global__ void transform(const phasor *__restrict__ samples, phasor *__restrict__ spectra) {
  __shared__ phasor signal[length];
  const int i = threadIdx.x, first = blockIdx.x * length;
  phasor a = samples[first + i], b = samples[first + i + middle];
  for (int span = 1; span < length; span *= 2) {
    const int k = i & (span - 1), to = 2 * i - k;
    const float angle =
        static_cast<float>(-fft::pi) * static_cast<float>(k) / static_cast<float>(span);
    const float cosine = cosf(angle), sine = sinf(angle);
    const phasor turned = {b.re * cosine - b.im * sine, b.re * sine + b.im * cosine};
    signal[to] = {a.re + turned.re, a.im + turned.im};
    signal[to + span] = {a.re - turned.re, a.im - turned.im};
    __syncthreads();
    a = signal[i];
    b = signal[i + middle];
    __syncthreads();
  }
  spectra[first + i] = a;
  spectra[first + i + middle] = b;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const fft problem(session.size());
  const phasor *samples = session.upload(problem.samples);
  auto *spectra = session.output<phasor>(problem.n);

  session.measure(problem.work(), [&] {
    transform<<<problem.signals, middle, 0, session.stream>>>(samples, spectra);
  });
  problem.check(session.download(spectra, problem.n));
}
