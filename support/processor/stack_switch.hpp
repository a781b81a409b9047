#pragma once

/// Calls `function(argument)` on the stack that ends at `top`. The frame pointer and the unwind
/// rules let debuggers and profilers walk back to the caller.
extern "C" void sheaf_call_on_stack(void *argument, void (*function)(void *) noexcept, void *top);
