// Kernels that are too large to be inlined whole, or that exceed another of the compiler's budgets.
// Each is compared with the same code on the host.
// BUILD: -O2 -g
#include "check.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace {

using word = std::uint32_t;

constexpr int items = 77;

// The checker inlines every function that touches memory, which takes long at the full size.
constexpr int many = test::is_checked ? 2 : 128;

template <class Step, int... Numbers>
void write_out(Step step, std::integer_sequence<int, Numbers...>) {
  (step(Numbers), ...);
}
template <int Count, class Step> void write_out(Step step) {
  write_out(step, std::make_integer_sequence<int, Count>());
}

/// Makes its caller long enough to be a subroutine.
template <int Rounds> word scramble(word x) {
  if constexpr (Rounds == 0)
    return x;
  else
    return scramble<Rounds - 1>((x ^ (x >> 7)) * 5 + Rounds);
}
template <int Tag> word scramble_all(word x) { return scramble<12>(x + Tag); }

template <class Function> void expect_as_on_host(sycl::queue &queue, Function function) {
  using result = decltype(function(0));
  result *got = sycl::malloc_shared<result>(items, queue);
  queue.parallel_for(items, [=](sycl::id<1> i) { got[i] = function(i[0]); }).wait();
  for (int i = 0; i < items; ++i) CHECK_EQ(got[i], function(i));
  sycl::free(got, queue);
}

template <int Level> word tree(word a, word b) {
  if constexpr (Level == 0) {
    return (a * b ^ a >> 5) + b + 1;
  } else {
    const word c = tree<Level - 1>(a, b + Level), d = tree<Level - 1>(b, c);
    return tree<Level - 1>(tree<Level - 1>(c, d), a) + d;
  }
}

/// Flat, this would be over a million instructions. One call is the same in all work-items.
void calls_that_multiply(sycl::queue &queue) {
  const word seed = queue.get_device().is_cpu() ? 3 : 4;
  expect_as_on_host(queue,
                    [=](word i) { return (i % 3 ? tree<9>(i, seed) : i) + tree<4>(seed, seed); });
}

struct two_floats {
  float x, y;
};
struct two_longs {
  std::uint64_t low, high;
};
struct block {
  word words[6];
};
constexpr word table[4] = {11, 22, 33, 44};

/// Takes every form that the host's calling convention has, and loops for a time that its
/// arguments decide.
two_longs absorb(block copy, word *state, const word *either, two_floats pair, float scale,
                 signed char small, bool flag) {
  word own[4] = {1, 2, 3, 4};
  for (word left = state[0] % 4; left != 0; --left) own[left] += copy.words[left] / left;
  copy.words[state[1] % 6] = *either + table[state[0] % 4];
  assert(small < 0);
  if (flag) state[1] = scramble_all<0>(state[1] + own[state[1] % 4]) + small;
  state[0] = scramble_all<1>(state[0] + copy.words[2] + word(pair.x * scale + pair.y));
  return {state[0], scramble_all<2>(state[1])};
}

void arguments_of_every_kind(sycl::queue &queue) {
  word *shared = sycl::malloc_shared<word>(items, queue);
  for (int i = 0; i < items; ++i) shared[i] = i * i;
  expect_as_on_host(queue, [=](word i) {
    word state[2] = {i, 7};
    const block fixed = {{i, 1, 2, 3, 4, 5}};
    std::uint64_t sum = 0;
    write_out<many>([&](int number) {
      if (number % 64 == 1 && i % 2) return;
      const word *either = number % 3 == 0 ? shared + i : number % 3 == 1 ? table : state;
      const two_longs result = absorb(fixed, state, either, {float(i), 2}, 0.5F, -3, i % 5 != 0);
      sum += result.low ^ result.high;
    });
    return sum + fixed.words[2] + state[1];
  });
  sycl::free(shared, queue);
}

/// The CPU shares the formulas, and compiles the kernel in pieces, across which a mask lives.
void many_math_calls(sycl::queue &queue) {
  const auto chain = [](float x) {
    write_out<240>([&](int) { x = sycl::exp(sycl::sin(x)) / 4; });
    return x;
  };
  float *got = sycl::malloc_shared<float>(items, queue);
  queue.parallel_for(items, [=](sycl::id<1> i) { got[i] = i[0] % 2 ? chain(i[0]) : -1; }).wait();
  for (int i = 0; i < items; ++i) CHECK(std::fabs(got[i] - (i % 2 ? chain(i) : -1)) < 1e-5F);
  sycl::free(got, queue);
}

/// The group is not a whole number of batches, and one value crosses every barrier.
template <int rounds> void many_barriers(sycl::queue &queue) {
  constexpr int width = 40;
  word *got = sycl::malloc_shared<word>(2 * width, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<word> tile(width, handler);
    handler.parallel_for(sycl::nd_range<1>(2 * width, width), [=](sycl::nd_item<1> item) {
      const int id = item.get_local_id(0);
      const word first = scramble<4>(item.get_global_id(0));
      word value = first;
      write_out<rounds>([&](int) {
        tile[id] = value;
        sycl::group_barrier(item.get_group());
        value = tile[width - 1 - id] + 1;
        sycl::group_barrier(item.get_group());
      });
      got[item.get_global_id(0)] = value + first;
    });
  });
  queue.wait();
  for (int i = 0; i < 2 * width; ++i) CHECK_EQ(got[i], 2 * scramble<4>(i) + rounds);
  sycl::free(got, queue);
}

} // namespace

int main() {
  sycl::queue queue;
  calls_that_multiply(queue);
  arguments_of_every_kind(queue);
  many_math_calls(queue);
  many_barriers<50>(queue);
  // This one is cut into pieces. Other devices' compilers would take a minute.
  if (queue.get_backend() == sycl::backend::ext_oneapi_native_cpu) many_barriers<300>(queue);
}
