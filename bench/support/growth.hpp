// What the programs in bench/growth share. Each has one kernel, whose length is proportional to the
// macro SIZE.
#pragma once

#include <sycl/sycl.hpp>

#include "problem.hpp"

#include <numeric>
#include <utility>

#ifndef SIZE
#define SIZE 10
#endif

namespace bench {

/// Not a whole number of batches, so that the code for a tail runs too.
constexpr int growth_items = 100;

/// A function of its own for each step, so that no compiler can share their code.
template <int Number, class Step> void numbered_step(Step &step) { step(Number); }

template <class Step, int... Numbers>
void write_out(Step &step, std::integer_sequence<int, Numbers...>) {
  [[maybe_unused]] const int in_order[] = {(numbered_step<Numbers>(step), 0)...};
}

/// Calls `step(0)` to `step(SIZE - 1)`, without a loop.
template <class Step> void write_out(Step step) {
  write_out(step, std::make_integer_sequence<int, SIZE>());
}

/// Runs `value = step(value, number)` for each number: written out in a kernel, and as a loop on
/// the host. The results must agree.
template <class T, class Step> void run_steps(sycl::queue &queue, double tolerance, Step step) {
  T *results = sycl::malloc_shared<T>(growth_items, queue);
  queue
      .parallel_for(growth_items,
                    [=](sycl::id<1> item) {
                      T value = item[0];
                      write_out([&](int number) { value = step(value, number); });
                      results[item] = value;
                    })
      .wait();
  for (int item = 0; item < growth_items; ++item) {
    T value = item;
    for (int number = 0; number < SIZE; ++number) value = step(value, number);
    expect_near("result", item, results[item], value, tolerance);
  }
  sycl::free(results, queue);
}

} // namespace bench
