// An array also goes into registers if a constant table, a branch or another loop's counter decides
// its indices.
// RUN: sheaf++ -fsycl -O2 -fsycl-targets=nvidia_gpu_sm_90 -fno-sheaf-cubin -fsheaf-cpu-levels=1 \
// RUN:   -c %s -o %t.o
// RUN: strings %t.o | FileCheck %s --implicit-check-not=ld.local
// CHECK-COUNT-3: .entry
#include <sycl/sycl.hpp>

constexpr int length = 24;

void shuffle(sycl::queue &queue, std::uint64_t *states, int rounds) {
  queue.parallel_for(1024, [=](std::size_t item) {
    constexpr int order[length] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 0, 4,
                                   15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6, 1};
    std::uint64_t state[length];
    for (int i = 0; i < length; ++i) state[i] = states[i * 1024 + item];
    for (int round = 0; round < rounds; ++round)
      for (int i = 0; i < length; ++i)
        state[order[i]] = sycl::rotate(state[(i + 5) % length] ^ ~state[i], std::uint64_t(i)) * 5 +
                          (state[order[i]] >> 3);
    states[item] = state[0];
  });
}

void mix(sycl::queue &queue, unsigned *words) {
  queue.parallel_for(1024, [=](std::size_t item) {
    unsigned block[16], hash = 0;
    for (int i = 0; i < 16; ++i) block[i] = words[i * 1024 + item];
    for (int step = 0; step < 64; ++step) {
      int which = step;
      if (step >= 16) {
        which = (5 * step + 1) % 16;
        hash = hash / words[step] + words[hash];
      }
      hash = sycl::rotate(hash + block[which], 7U) * words[step];
    }
    words[item] = hash;
  });
}

void sort(sycl::queue &queue, float *lists) {
  queue.parallel_for(1024, [=](std::size_t item) {
    float list[length];
    for (int i = 0; i < length; ++i) list[i] = lists[i * 1024 + item];
    for (int end = length - 1; end > 0; --end)
      for (int i = 0; i < end; ++i)
        if (list[i] > list[i + 1]) std::swap(list[i], list[i + 1]);
    for (int i = 0; i < length; ++i) lists[i * 1024 + item] = list[i];
  });
}
