// Linked into each program and DLL, where `--wrap=exit` makes it the way out, also from `main`.
// Windows tells no exit handler the status, and has no handler that is sure to run first.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void sheaf_begin_exit(int status);
[[noreturn]] void __real_exit(int status);

[[noreturn]] void __wrap_exit(int status) {
  sheaf_begin_exit(status);
  __real_exit(status);
}
}
// NOLINTEND(bugprone-reserved-identifier)
