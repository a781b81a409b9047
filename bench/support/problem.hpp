// What a benchmark's SYCL and CUDA versions share: sizes, seeded inputs and checks of results.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef __CUDACC__
#define BENCH_HOST_DEVICE __host__ __device__
#else
#define BENCH_HOST_DEVICE
#endif

namespace bench {

/// Problems are sized for a step of a few milliseconds on each kind of device.
enum class scale { cpu, gpu };

constexpr int pick(scale size, int on_cpu, int on_gpu) {
  return size == scale::cpu ? on_cpu : on_gpu;
}

constexpr int groups_for(int items, int group_size) {
  return (items + group_size - 1) / group_size;
}

/// The least that one step must do: each array is moved once, and a math function is one operation.
struct work {
  double bytes = 0;
  /// On 32 bits, in integer or floating point. A multiply-add is two.
  double operations = 0;
};

/// A vector holds half as many doubles, so each operation on them counts twice.
constexpr double in_double(double operations) { return 2 * operations; }

/// Knuth's 64-bit congruential generator: quick enough for gigabytes, and the same everywhere.
class random_source {
public:
  explicit random_source(std::uint64_t seed) : state(seed * 0x9e3779b97f4a7c15) {}

  /// Uniform in [low, high).
  double between(double low, double high) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return low +
           (high - low) * static_cast<double>(static_cast<std::int64_t>(state >> 11)) * 0x1p-53;
  }

  float single(double low, double high) { return static_cast<float>(between(low, high)); }

private:
  std::uint64_t state;
};

template <class T>
std::vector<T> random_vector(std::size_t count, double low, double high, std::uint64_t seed) {
  random_source random(seed);
  std::vector<T> values(count);
  for (T &value : values) value = static_cast<T>(random.between(low, high));
  return values;
}

/// Ends the program unless `got` is within `tolerance` of `want`. A NaN never is.
inline void expect_near(const char *what, std::size_t index, double got, double want,
                        double tolerance) {
  if (std::fabs(got - want) <= tolerance) return;
  std::fprintf(stderr, "wrong result: %s[%zu] is %.17g, want %.17g within %g\n", what, index, got,
               want, tolerance);
  std::exit(1);
}

/// Compares every element with `reference(index)`.
template <class T, class Reference>
void expect_all(const char *what, const std::vector<T> &got, double tolerance,
                Reference reference) {
  for (std::size_t i = 0; i < got.size(); ++i)
    expect_near(what, i, got[i], reference(i), tolerance);
}

/// For results that the host would take minutes to repeat: calls `check(index)` for the last index
/// and about `samples` others. The step is odd, so they fall in every lane of a work-group.
template <class Check> void for_sample(std::size_t count, std::size_t samples, Check check) {
  const std::size_t step = (count / samples) | 1;
  for (std::size_t i = 0; i < count; i += step) check(i);
  check(count - 1);
}

} // namespace bench
