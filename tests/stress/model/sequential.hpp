#pragma once

#include "tests/stress/model/program.hpp"

namespace model {

/// Does the steps one after another on plain arrays, and records what each must find.
void add_expectations(program &subject);

} // namespace model
