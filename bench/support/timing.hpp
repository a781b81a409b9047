// The timing loop of every benchmark, and its protocol with bench/run.
//
// Run alone, a program prints its best time. With --serve it prints
//   ready <protocol version> <bytes per step> <operations per step> <device name>
// and then answers each line of its input with the seconds that a step took in one sample. That
// lets bench/run alternate between two programs quickly enough for both to meet the same noise.
#pragma once

#include "problem.hpp"

#include <chrono>
#include <limits>
#include <string>

namespace bench {

/// Outputs start as this byte, a NaN in floating point, so that a missing store is caught.
inline constexpr int poison_byte = 0xff;

class timer {
public:
  timer(int argc, char **argv) : serving(argc == 2 && std::string(argv[1]) == "--serve") {
    if (argc == 1 || serving) return;
    std::fprintf(stderr, "usage: %s [--serve]\n", argv[0]);
    std::exit(2);
  }

  /// `step` enqueues the work, and `wait` returns when all of it is done.
  template <class Step, class Wait>
  void run(const std::string &device, work per_step, Step step, Wait wait) const {
    const auto sample = [&](long steps) {
      // Not timed: compiles or loads the kernel, wakes the device and refills its caches.
      step();
      wait();
      const auto start = std::chrono::steady_clock::now();
      for (long i = 0; i < steps; ++i) step();
      wait();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      return taken.count() / static_cast<double>(steps);
    };

    long steps = 1;
    double best = std::numeric_limits<double>::max();
    // Grows the batch from the best time so far, so one disturbed sample cannot leave it short.
    const auto next_sample = [&] {
      const double seconds = sample(steps);
      best = std::min(best, seconds);
      steps = std::clamp(std::lround(sample_seconds / best), 1L, steps * 100);
      return seconds;
    };
    for (int i = 0; i < calibration_samples; ++i) next_sample();

    if (!serving) {
      for (int i = 0; i < samples_when_alone; ++i) next_sample();
      std::printf("%.3f us a step, %.4g GB/s, %.4g GFLOP/s, on %s\n", best * 1e6,
                  per_step.bytes / best * 1e-9, per_step.operations / best * 1e-9, device.c_str());
      return;
    }
    std::printf("ready %d %.9g %.9g %s\n", protocol_version, per_step.bytes, per_step.operations,
                device.c_str());
    std::fflush(stdout);
    while (std::getchar() == '\n') {
      std::printf("%.9g\n", next_sample());
      std::fflush(stdout);
    }
  }

private:
  static constexpr int protocol_version = 2;
  static constexpr int calibration_samples = 3;
  static constexpr int samples_when_alone = 20;
  static constexpr double sample_seconds = 0.02;

  bool serving;
};

} // namespace bench
