// What tests need of the operating system, on Linux and on Windows.
#pragma once

#include "check.hpp"

#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>
#undef near
#undef far
#else
#include <sys/mman.h>
#endif

namespace test {

/// A whole number of every system's pages.
inline constexpr std::size_t page_bytes = 64 << 10;

#ifdef _WIN32
inline constexpr bool is_windows = true;

inline void set_variable(const char *name, const char *value) { _putenv_s(name, value); }

inline std::string own_command() { return text_of('"', _pgmptr, '"'); }

inline char *page_before_a_hole() {
  void *const first = VirtualAlloc(nullptr, 2 * page_bytes, MEM_RESERVE, PAGE_NOACCESS);
  CHECK(first && VirtualAlloc(first, page_bytes, MEM_COMMIT, PAGE_READWRITE));
  return static_cast<char *>(first);
}

inline std::size_t heap_bytes() {
  std::size_t bytes = 0;
  for (_HEAPINFO block{}; _heapwalk(&block) == _HEAPOK;)
    if (block._useflag == _USEDENTRY) bytes += block._size;
  return bytes;
}
#else
inline constexpr bool is_windows = false;

inline void set_variable(const char *name, const char *value) { setenv(name, value, 1); }

/// An emulated program cannot start another by itself.
inline std::string own_command() {
  return text_of("ulimit -c 0; $TEST_LAUNCHER ", std::filesystem::read_symlink("/proc/self/exe"));
}

inline char *page_before_a_hole() {
  void *const first = mmap(nullptr, 2 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(first, page_bytes, PROT_READ | PROT_WRITE) == 0);
  return static_cast<char *>(first);
}

/// Bytes in use, which unlike the resident size do not depend on how the heap was laid out.
inline std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}
#endif

/// Under QEMU, /proc describes the emulator, whose threads make another processor's system calls.
inline bool is_emulated() { return std::getenv("TEST_LAUNCHER") != nullptr; }

/// Starts this program again. `pclose` gives 0 if it has succeeded.
inline std::FILE *start_again(const char *argument) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is this test
  std::FILE *const output = popen(text_of(own_command(), ' ', argument, " 2>&1").c_str(), "r");
  CHECK(output != nullptr);
  return output;
}

inline std::string read_all(std::FILE *input) {
  std::string text;
  for (int next = 0; (next = std::fgetc(input)) != EOF;) text += static_cast<char>(next);
  return text;
}

/// Whether it succeeded, and what it printed.
inline std::pair<bool, std::string> run_again(const char *argument) {
  std::FILE *const output = start_again(argument);
  std::string text = read_all(output);
  return {pclose(output) == 0, std::move(text)};
}

inline std::string temporary_file(const char *stem) {
  return (std::filesystem::temp_directory_path() / text_of("sheaf-", stem, '-', getpid())).string();
}

/// Reads the file as text, and removes it.
inline std::string take_text(const std::string &file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  std::remove(file.c_str());
  return text.str();
}

/// What reaches standard output's descriptor while `action` runs.
template <class Action> std::string output_during(const Action &action) {
  const std::string path = temporary_file("output");
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600), own = dup(STDOUT_FILENO);
  CHECK(file >= 0 && dup2(file, STDOUT_FILENO) >= 0);
  action();
  dup2(own, STDOUT_FILENO);
  close(own);
  close(file);
  return take_text(path);
}

} // namespace test
