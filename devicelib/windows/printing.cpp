// Kernels print through these. Microsoft's printf predates C99's formats, and its failed assertion
// may open a window.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

extern "C" int sheaf_printf(const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  // MinGW would write to the stream a character at a time.
  char *text = nullptr;
  const int written = __mingw_vasprintf(&text, format, arguments);
  va_end(arguments);
  if (written < 0) return written;
  std::fwrite(text, 1, written, stdout);
  std::free(text);
  return written;
}

extern "C" [[noreturn]] void sheaf_assertion_failed(const char *condition, const char *file,
                                                    unsigned line, const char *function) {
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  std::fflush(stderr);
  std::abort();
}
