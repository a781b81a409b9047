// What the tests of random numbers share.
#pragma once

#include "check.hpp"
#include "shared_array.hpp"

#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/rng/device.hpp>

namespace rng = oneapi::mkl::rng;

namespace test {

/// The host API's next `count` results. It must write no more than those.
template <class Distribution, class Engine>
auto take(const Distribution &distribution, Engine &engine, std::size_t count) {
  using result = typename Distribution::result_type;
  // An array that is aligned gets wider stores.
  const std::size_t margin = count % 5 == 0 ? 1 : 16;
  const auto padded = shared_array<result>(margin + count + 1);
  result *const first = padded.get() + margin;
  first[-1] = first[count] = 77;
  rng::generate(distribution, engine, count, first).wait();
  CHECK(first[-1] == 77 && first[count] == 77);
  return std::vector<result>(first, first + count);
}

} // namespace test

/// The statement must throw `invalid_argument`, with a message that contains `cause`.
#define CHECK_REFUSED(cause, ...)                                                                  \
  try {                                                                                            \
    (void)(__VA_ARGS__);                                                                           \
    FAIL("nothing was thrown");                                                                    \
  } catch (const oneapi::mkl::invalid_argument &error) {                                           \
    if (!std::strstr(error.what(), cause)) FAIL("wrong message: ", error.what());                  \
  }
