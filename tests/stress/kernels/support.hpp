// What generated kernels call, and the program around them.
//
// A program runs its kernels from the position given as its argument. For each it writes a 64-bit
// length and then every page that holds one of the kernel's outputs.
#pragma once

#include <sycl/sycl.hpp>

#include <sys/mman.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct point {
  float x, y, z;
};
struct record {
  float weight;
  i32 key;
  i16 count;
  u8 flags;
  i8 tilt;
};
struct entry {
  double value;
  i64 key;
};

template <class Real> Real without_nan(Real x) { return x == x ? x : Real(0.5); }
template <class Real> int whole(Real x) { return x > -30000 && x < 30000 ? int(x) : 7; }

template <class T> void mix(u32 &digest, T value) {
  if constexpr (std::is_floating_point_v<T>)
    mix(digest, sycl::bit_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(without_nan(value)));
  else if constexpr (sizeof(T) == 8)
    mix(digest, u32(value) + 5 * u32(value >> 32));
  else
    digest = digest * 33 + u32(value);
}
inline u32 scrambled(u32 x) { return x * x ^ x >> 3; }

template <class T> bool can_divide_by(T divisor) { return divisor != 0 && divisor != T(-1); }
template <class T> T guarded_quotient(T a, T b) { return can_divide_by(b) ? T(a / b) : a; }
template <class T> T guarded_remainder(T a, T b) { return can_divide_by(b) ? T(a % b) : a; }

template <class T, class Index> T load_or_one(const T *array, Index index, int size) {
  return index >= 0 && index < Index(size) ? array[index] : T(1);
}

// Vector and scalar math may differ in the last places, so these round to what is exact.
template <class Real> Real through_logarithm(Real x) {
  return sycl::rint(sycl::exp(sycl::log(Real((whole(x) & 255) + 1))));
}
template <class Real> Real through_hypotenuse(Real x) {
  const Real unit = whole(x) & 255;
  return sycl::rint(sycl::hypot(3 * unit, 4 * unit));
}
template <class Real> Real through_power(Real x) {
  const int bits = whole(x);
  return sycl::rint(sycl::pow(Real(bits % 8), Real(bits >> 3 & 3)));
}
template <class Real> Real exponent_of(Real x) {
  int exponent = 0;
  const Real fraction = std::frexp(Real(whole(x)), &exponent);
  return fraction + Real(exponent);
}

// A work-item with nobody to read from gets 1.
template <class T> T from_the_right(sycl::sub_group group, T x, u32 distance) {
  const T other = sycl::shift_group_left(group, x, distance);
  return group.get_local_linear_id() + distance < group.get_local_linear_range() ? other : T(1);
}
template <class T> T from_the_left(sycl::sub_group group, T x, u32 distance) {
  const T other = sycl::shift_group_right(group, x, distance);
  return group.get_local_linear_id() >= distance ? other : T(1);
}
template <class T> T from_partner(sycl::sub_group group, T x, u32 mask) {
  const T other = sycl::permute_group_by_xor(group, x, mask);
  return (group.get_local_linear_id() ^ mask) < group.get_local_linear_range() ? other : T(1);
}

template <class T>
using device_atomic_ref =
    sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
template <class T>
using group_atomic_ref =
    sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
template <class T> auto device_atomic(T &cell) { return device_atomic_ref<T>(cell); }
template <class T> auto group_atomic(T &cell) { return group_atomic_ref<T>(cell); }

/// Arrays of seeded values. Each starts or ends at a page that faults, so that a lane that should
/// be switched off cannot even read.
class test_memory {
public:
  explicit test_memory(u64 seed) : m_state(seed) {}
  test_memory(const test_memory &) = delete;
  test_memory &operator=(const test_memory &) = delete;
  ~test_memory() {
    m_buffers.clear();
    for (const mapping &each : m_mappings) munmap(each.first - page, each.bytes + 2 * page);
  }

  /// Valid for indices from `first` to `last`.
  template <class T> const T *input(long first, long last) {
    return allocate<T>(last - first + 1, false) - first;
  }
  template <class T> T *output(long count) { return allocate<T>(count, true); }

  void print_outputs() const {
    u64 total = 0;
    for (const mapping &each : m_mappings) total += each.is_output ? each.bytes : 0;
    std::fwrite(&total, sizeof total, 1, stdout);
    for (const mapping &each : m_mappings)
      if (each.is_output) std::fwrite(each.first, 1, each.bytes, stdout);
    std::fflush(stdout);
  }

private:
  static constexpr std::size_t page = 4096;

  struct mapping {
    char *first;
    std::size_t bytes;
    bool is_output;
  };

  template <class T> [[gnu::noinline]] T *allocate(std::size_t count, bool is_output) {
    T *array = static_cast<T *>(map(count * sizeof(T), is_output));
    for (std::size_t i = 0; i < count; ++i) array[i] = next<T>();
    return array;
  }

  [[gnu::noinline]] void *map(std::size_t used, bool is_output) {
    const std::size_t bytes = (used + page - 1) / page * page;
    void *region = mmap(nullptr, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *first = static_cast<char *>(region) + page;
    if (region == MAP_FAILED || mprotect(first, bytes, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    m_mappings.push_back({first, bytes, is_output});
    // A buffer that works in the array tells the specialiser where that ends.
    m_buffers.emplace_back(first, bytes).get_host_access();
    return bits() % 4 == 0 ? first : first + bytes - used;
  }

  template <class T> [[gnu::noinline]] T next() {
    if constexpr (std::is_integral_v<T>)
      return T(bits() % 2 ? bits() << 32 ^ bits() : bits() % 9 - 2);
    else if constexpr (std::is_floating_point_v<T>)
      return T(bits() % 1024) / 8 - 64;
    else if constexpr (std::is_same_v<T, point>)
      return {next<float>(), next<float>(), next<float>()};
    else if constexpr (std::is_same_v<T, record>)
      return {next<float>(), next<i32>(), next<i16>(), next<u8>(), next<i8>()};
    else if constexpr (std::is_same_v<T, entry>)
      return {next<double>(), next<i64>()};
    else
      return next_vec<T>();
  }

  template <class Vec> Vec next_vec() {
    Vec result;
    for (int i = 0; i < int(Vec::size()); ++i) result[i] = next<typename Vec::element_type>();
    return result;
  }

  u64 bits() {
    m_state = m_state * 6364136223846793005U + 1442695040888963407U;
    return m_state >> 32;
  }

  u64 m_state;
  std::vector<mapping> m_mappings;
  std::vector<sycl::buffer<char>> m_buffers;
};

struct generated_kernel {
  u64 seed;
  void (*launch)(sycl::handler &, test_memory &);
};

inline int run_kernels(std::initializer_list<generated_kernel> kernels, int argc, char **argv) {
  // A wrong mask often makes a loop endless. Processor time shows that on a busy machine too.
  constexpr rlimit seconds{10, 11};
  setrlimit(RLIMIT_CPU, &seconds);
  sycl::queue queue(sycl::cpu_selector_v);
  const long skipped = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
  for (const auto *kernel = kernels.begin() + skipped; kernel != kernels.end(); ++kernel) {
    test_memory memory(kernel->seed);
    queue.submit([&](sycl::handler &handler) { kernel->launch(handler, memory); });
    queue.wait_and_throw();
    memory.print_outputs();
  }
  return 0;
}
