// In vector code a short array stays in registers, two rows that a loop swaps stay interleaved, and
// a small structure's members get lanes of their own width. A fused half calls no library.
// RUN: sheaf++ -fsycl -O2 -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: %opt -passes=sheaf-extract,sheaf-print-kernels -disable-output \
// RUN:   %t.ll | %opt -passes='sheaf-cpu<4;16>' -S | llc -o - | FileCheck %s \
// RUN:   --implicit-check-not=gather --implicit-check-not=scatter --implicit-check-not=vpsrlq.\$32 \
// RUN:   --implicit-check-not=vpermt2 --implicit-check-not=__truncdfhf2
// CHECK: vcvtps2ph
#include <sycl/sycl.hpp>

struct pair {
  unsigned low, high;
};
pair stirred(pair given) { return {given.high + 1, given.low ^ given.high >> 3}; }

void run(sycl::queue &queue, unsigned *words, sycl::half *halves, int rounds) {
  queue.parallel_for(1024, [=](std::size_t item) {
    unsigned counts[4] = {}, one[40], other[40], *before = one, *after = other;
    pair state{words[item], 1};
    for (int round = 0; round < rounds; ++round) {
      state = stirred(state);
      ++counts[state.low % 4];
      after[round] = round == 0 ? state.high : before[round - 1] * 3;
      std::swap(before, after);
    }
    words[item] = counts[1] + before[rounds - 1];
    halves[item] = sycl::fma(halves[item], halves[item], halves[item]);
  });
}
