#pragma once

/// Builds the file at `path` into the program, as the bytes from `name` to `name##_end`. Use it
/// outside any namespace.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_EMBED_FILE(name, path)                                                               \
  __asm__(".pushsection .rodata\n.balign 8\n" #name ":\n.incbin \"" path "\"\n" #name              \
          "_end:\n.popsection");                                                                   \
  extern "C" [[gnu::visibility("hidden")]] const char name[], name##_end[]
// NOLINTEND(bugprone-macro-parentheses)
