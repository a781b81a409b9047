#pragma once

#include "tests/stress/hostile/control.hpp"

namespace model {

/// Runs the seed's program with one call failing, and checks what the user is told. Then runs
/// another on the devices that are left. False if the program made too few calls for it to strike.
bool survives_fault(std::uint64_t seed, hostile::fault kind, std::uint64_t calls_before);

} // namespace model
