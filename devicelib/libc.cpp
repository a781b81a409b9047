// The functions of the C and C++ libraries, other than math, that kernels may call. No header is
// included: the definitions must not depend on how a header declares them.

using size_t = __SIZE_TYPE__;

extern "C" {

[[noreturn]] void __assert_fail(const char *, const char *, unsigned, const char *);

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

// The checked forms that _FORTIFY_SOURCE calls in place of the functions above.
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
  if (size > room) __builtin_trap();
  return memcpy(to, from, size);
}
void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
  if (size > room) __builtin_trap();
  return memmove(to, from, size);
}
void *__memset_chk(void *to, int byte, size_t size, size_t room) {
  if (size > room) __builtin_trap();
  return memset(to, byte, size);
}

int memcmp(const unsigned char *left, const unsigned char *right, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if (left[at] != right[at]) return left[at] - right[at];
  return 0;
}

const void *memchr(const unsigned char *bytes, int wanted, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if (bytes[at] == static_cast<unsigned char>(wanted)) return bytes + at;
  return nullptr;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

int strncmp(const unsigned char *left, const unsigned char *right, size_t limit) {
  for (size_t at = 0; at < limit; ++at)
    if (left[at] != right[at] || !left[at]) return left[at] - right[at];
  return 0;
}

int strcmp(const unsigned char *left, const unsigned char *right) {
  return strncmp(left, right, ~size_t{0});
}

int abs(int x) { return __builtin_abs(x); }
long labs(long x) { return __builtin_labs(x); }
long long llabs(long long x) { return __builtin_llabs(x); }

struct div_t {
  int quot, rem;
};
struct ldiv_t {
  long quot, rem;
};
struct lldiv_t {
  long long quot, rem;
};
div_t div(int x, int y) { return {x / y, x % y}; }
ldiv_t ldiv(long x, long y) { return {x / y, x % y}; }
lldiv_t lldiv(long long x, long long y) { return {x / y, x % y}; }

// The exponents beyond `int` all overflow or underflow.
static int saturated(long exponent) {
  return exponent > 1 << 20 ? 1 << 20 : exponent < -(1 << 20) ? -(1 << 20) : exponent;
}
float scalblnf(float x, long exponent) { return __builtin_ldexpf(x, saturated(exponent)); }
double scalbln(double x, long exponent) { return __builtin_ldexp(x, saturated(exponent)); }

// The standard leaves it to the implementation which NaN the text selects.
float nanf(const char *) { return __builtin_nanf(""); }
double nan(const char *) { return __builtin_nan(""); }

// What `assert` calls on Windows.
[[noreturn]] void _assert(const char *condition, const char *file, unsigned line) {
  __assert_fail(condition, file, line, "a kernel");
}

[[noreturn]] void abort() { __builtin_trap(); }

} // extern "C"

namespace std {

// What _GLIBCXX_ASSERTIONS calls, as in `array::operator[]`.
[[noreturn]] void __glibcxx_assert_fail(const char *file, int line, const char *function,
                                        const char *condition) {
  __assert_fail(condition, file, line, function);
}

} // namespace std
