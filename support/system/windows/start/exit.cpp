// Linked into each program and DLL, where `--wrap=exit` makes it the way out, also from `main`.
// Windows tells no exit handler the status, and has no handler that is sure to run first.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

[[noreturn]] void sheaf_exit(int status);

// `__real_exit` would come back here, through the table of imports.
[[noreturn]] void __wrap_exit(int status) { sheaf_exit(status); }
}
// NOLINTEND(bugprone-reserved-identifier)
