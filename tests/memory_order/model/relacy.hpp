// Relacy without the main macros by which it takes over a source file. It still replaces `operator
// new`, and reports what is left after an execution, so the model keeps its own data elsewhere. A
// file that includes this must be linted alone, or the macros that are left would reach others.
#pragma once

#include "tests/memory_order/model/execution.hpp"

// These come first, because Relacy also renames the C library's threads and locks.
#include <array>
#include <csetjmp>
#include <memory_resource>
#include <random>
#include <unordered_map>

#include <relacy/relacy.hpp>

#undef new
#undef delete
#undef malloc
#undef calloc
#undef realloc
#undef free
#undef errno
#undef memory_order_relaxed
#undef memory_order_consume
#undef memory_order_acquire
#undef memory_order_release
#undef memory_order_acq_rel
#undef memory_order_seq_cst

namespace sheaf::model {

inline rl::thread_info_base &running_thread() { return *rl::ctx().threadx_; }

} // namespace sheaf::model
