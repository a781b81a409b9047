// Hides the real header from the subject, so that the model has the clock and sees every spin.
#pragma once

#define ticks_now ticks_of_the_processor
#define spin_pause pause_of_the_processor
#include_next "support/processor/instructions.hpp"
#undef ticks_now
#undef spin_pause

#include "tests/memory_order/model/model.hpp"

namespace sheaf {

inline std::uint64_t ticks_now() noexcept { return ticks_in_us(model::next_microsecond()); }
inline void spin_pause() noexcept { model::yield(); }

} // namespace sheaf
