// Linked into each program and DLL, with `--wrap=__once_proxy`.
//
// `std::call_once` passes its function in two thread-local variables of libstdc++. GCC built those
// with emulated thread-local storage, but clang looks for Windows' own, which no DLL can export.

thread_local void *once_callable asm("_ZSt15__once_callable");
thread_local void (*once_call)() asm("_ZSt11__once_call");

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void __real___once_proxy();

/// Code from GCC has set the emulated variables instead.
void __wrap___once_proxy() { once_call ? once_call() : __real___once_proxy(); }
}
// NOLINTEND(bugprone-reserved-identifier)
