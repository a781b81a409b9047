// The process that the runtime is a guest in, and how it ends.
#pragma once

namespace sheaf {

int this_process_id() noexcept;
/// The program's file, without its folder. Allocates nothing.
const char *program_name() noexcept;

/// Runs `handler` in each process that is forked from now on, where the system can fork.
void in_forked_children(void (*handler)());

using exit_handler = void (*)(int status, void *data);

/// Runs `handler` in `exit`, after the destructors of the program's newer static objects and before
/// those of its older ones. The status is 0 where the system does not tell it.
bool at_exit(exit_handler handler, void *data = nullptr);

/// Runs `handler` as soon as any thread calls `exit`. False if the system has no such hook.
bool when_exit_begins(exit_handler handler);

/// Runs `handler` if the process crashes, is interrupted or calls `quick_exit`, unless the program
/// handles that itself. It may do only what a signal handler may. There is room for one.
void at_abrupt_end(void (*handler)());

/// Runs no handler and no destructor.
[[noreturn]] void end_process_now(int status) noexcept;

} // namespace sheaf
