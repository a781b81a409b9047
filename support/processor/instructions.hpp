// The few instructions that C++ has no words for. Each architecture's header defines:
//
//   ticks_now            A fast clock of about 2,500 ticks a microsecond. It only steers spinning
//                        and chunk sizes, so its rate is not measured.
//   spin_pause           Yields the core to its other threads for a moment.
//   float_control        The thread's rounding, traps and flushing, and `set_float_control`.
//   float_modes          The same for host code, which may use more units, and `set_float_modes`.
//   stream_16_bytes      A store that bypasses the caches, to an aligned address.
//   finish_streaming     Orders such stores before later ones.
//
// It also names the control words `nearest_without_traps` and `flush_denormals`, and
// `first_vector_level`: the lowest level whose code is vectorised, and fuses every `llvm.fmuladd`.
#pragma once

#ifdef __aarch64__
#include "support/processor/aarch64.hpp"
#else
#include "support/processor/x86_64.hpp"
#endif

namespace sheaf {

constexpr std::uint64_t ticks_in_us(std::uint64_t microseconds) { return microseconds * 2500; }

} // namespace sheaf
