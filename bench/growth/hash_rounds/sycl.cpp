// A hash's permutation of a state in memory, called from many places.
#include "support/growth.hpp"

using word = std::uint32_t;

struct state {
  word words[16];
};

void stir(word *at, int a, int b, int c, int d) {
  for (const int turn : {16, 12}) {
    at[a] += at[b];
    at[d] = sycl::rotate(at[d] ^ at[a], word(turn));
    at[c] += at[d];
    at[b] = sycl::rotate(at[b] ^ at[c], word(turn - 5));
  }
}

void double_round(word *at) {
  stir(at, 0, 4, 8, 12), stir(at, 1, 5, 9, 13), stir(at, 2, 6, 10, 14), stir(at, 3, 7, 11, 15);
  stir(at, 0, 5, 10, 15), stir(at, 1, 6, 11, 12), stir(at, 2, 7, 8, 13), stir(at, 3, 4, 9, 14);
}

void permute(state &all) {
  double_round(all.words), double_round(all.words), double_round(all.words);
}

int main() {
  sycl::queue queue;
  bench::run_steps<word>(queue, 0, [](word value, int number) {
    state all;
    for (int i = 0; i < 16; ++i) all.words[i] = value * i + number;
    permute(all);
    return all.words[0] ^ all.words[9];
  });
}
