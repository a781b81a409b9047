// Fourier transform: each work-group runs radix-2 Stockham passes over a signal in local memory.
#pragma once

#include "support/problem.hpp"

#include <complex>

struct alignas(8) phasor {
  float re, im;
};

struct fft {
  static constexpr int passes = 9, length = 1 << passes, group_size = length / 2;
  static constexpr double pi = 3.14159265358979323846;

  explicit fft(bench::scale size)
      : signals(bench::pick(size, 1500, 100'000)), n(signals * length), samples(n) {
    bench::random_source random(1);
    for (phasor &sample : samples) sample = {random.single(-1, 1), random.single(-1, 1)};
  }

  bench::work work() const { return {2.0 * n * sizeof(phasor), 5.0 * passes * n}; }

  void check(const std::vector<phasor> &spectra) const {
    bench::for_sample(n, 4000, [&](std::size_t i) {
      const std::size_t frequency = i % length, first = i - frequency;
      std::complex<double> want;
      for (std::size_t t = 0; t < length; ++t)
        want += std::complex<double>(samples[first + t].re, samples[first + t].im) *
                std::polar(1.0, -2 * pi * static_cast<double>(frequency * t) / length);
      bench::expect_near("re", i, spectra[i].re, want.real(), 2e-3);
      bench::expect_near("im", i, spectra[i].im, want.imag(), 2e-3);
    });
  }

  int signals, n;
  std::vector<phasor> samples;
};
