// What is printed when an execution fails. `check` turns each @offset into a line of source.
#include "tests/memory_order/model/execution.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace sheaf::model {
namespace {

struct step {
  int thread;
  const char *action;
  access made;
  std::uint64_t value;
};

std::array<step, 200> last_steps;
std::size_t steps = 0;
std::uint64_t executions_begun = 0;

void print_site(site from) {
  if (from) std::printf(" @0x%" PRIxPTR, offset_of(from));
}

} // namespace

void begin_report() {
  steps = 0;
  ++executions_begun;
}

std::uint64_t executions() { return executions_begun; }

void record(const char *action, const access &made, std::uint64_t value) {
  last_steps[steps++ % last_steps.size()] = {this_thread(), action, made, value};
}

void fail(const char *why, site first, site second) {
  for (std::size_t next = steps - std::min(steps, last_steps.size()); next != steps; ++next) {
    const auto &[thread, action, made, value] = last_steps[next % last_steps.size()];
    std::printf("thread %d: %p: %s %#" PRIx64, thread, made.address, action, value);
    print_site(made.from);
    std::putchar('\n');
  }
  std::printf("fault in execution %" PRIu64 ": %s", executions_begun, why);
  print_site(first);
  print_site(second);
  std::putchar('\n');
  std::fflush(stdout);
  std::_Exit(EXIT_FAILURE);
}

} // namespace sheaf::model
