// Asks which NVIDIA GPUs the machine that compiles has.
#pragma once

#include <set>

namespace sheaf::driver {

/// Their compute capabilities, such as 90. Empty where there is no working driver.
std::set<unsigned> installed_cards();

} // namespace sheaf::driver
