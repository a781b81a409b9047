// Makes an item function run the work-items of several neighbouring rows at once.
//
// What does not depend on the row is then done once for all of them, such as loading B[k][x] in a
// matrix product. The rest is repeated, and gives the processor independent chains. Each row keeps
// the order of its own operations, so only a kernel with a race could tell.
#pragma once

#include "compiler/targets/cpu/item_function.hpp"

namespace sheaf::targets::cpu {

/// Stacking is promising if a loop loads a vector that is the same for all rows.
enum class stacking { impossible, possible, promising };

/// A quick look, after which `stack_rows` may still fail. It does not look for waits or for races
/// in local memory.
stacking judge_stacking(const item_function &item);

/// The function then stands for `rows` rows from the given one on, and needs cleaning up. If this
/// returns false, it stands for one row as before.
bool stack_rows(const item_function &item, unsigned rows);

} // namespace sheaf::targets::cpu
