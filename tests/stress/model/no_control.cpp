// Takes the place of the hostile back end's controls when the model runs on real back ends, which
// choose their own schedules and keep no census.
#include "tests/stress/hostile/control.hpp"
#include "tests/stress/model/execute.hpp"

namespace hostile {

void reseed(std::uint64_t) {}
census take_census() { return {}; }

void inject(fault, std::uint64_t) { model::fail("only the hostile back end can inject faults"); }
failed_call end_injection() { return {}; }

} // namespace hostile
