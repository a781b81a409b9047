// Assertions for code that must give the same answers on the host and in a kernel.
#pragma once

#include "check.hpp"
#include "shared_array.hpp"

/// Needs `int &failed_line` in scope, and keeps the first failure.
#define EXPECT(...) (failed_line = failed_line != 0 || (__VA_ARGS__) ? failed_line : __LINE__)

/// Runs `void function(int &failed_line, int one)` on the host and in many work-items. `one` is 1,
/// but the compiler cannot tell, so what depends on it is computed on the device, in every lane.
#define RUN_ON_HOST_AND_DEVICE(...) test::run_on_host_and_device<__VA_ARGS__>(__FILE__)

namespace test {

template <void (&Function)(int &, int)> void run_on_host_and_device(const char *file) {
  constexpr std::size_t items = 37;
  auto ones = shared_array<int>(items);
  auto lines = shared_array<int>(items);
  std::fill_n(ones.get(), items, 1);

  int line = 0;
  Function(line, ones[0]);
  if (line != 0) fail(file, line, "false on the host");

  std::fill_n(lines.get(), items, -1);
  queue()
      .parallel_for(items,
                    [one = ones.get(), failed = lines.get()](std::size_t i) {
                      int failed_line = 0;
                      Function(failed_line, one[i]);
                      failed[i] = failed_line;
                    })
      .wait();
  for (std::size_t i = 0; i < items; ++i)
    if (lines[i] != 0) fail(file, lines[i], "false in work-item " + std::to_string(i));
}

} // namespace test
