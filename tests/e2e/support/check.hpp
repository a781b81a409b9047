// Assertions for end-to-end tests. A failure prints where and why, and ends the program.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdlib>
#include <iostream>

namespace test {

#ifdef __SHEAF_CHECK__
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif

[[noreturn]] inline void stop(const char *file, int line, const std::string &why) {
  std::cerr << file << ':' << line << ": " << why << '\n';
  std::_Exit(1);
}

#ifdef TEST_KERNELS_DO_NOT_RUN
/// Results mean nothing, so the program goes on to make the rest of its calls.
inline void fail(const char *file, int line, const std::string &why) {
  if (why.find(" gave ") != why.npos) std::cerr << file << ':' << line << ": " << why << '\n';
}
#else
[[noreturn]] inline void fail(const char *file, int line, const std::string &why) {
  stop(file, line, why);
}
#endif

template <class... Parts> std::string text_of(const Parts &...parts) {
  std::ostringstream text;
  ((text << std::setprecision(17)) << ... << parts);
  return text.str();
}

/// Numbers are compared by value, with no conversion that could round, wrap or truncate.
template <class A, class B> bool are_equal(const A &a, const B &b) {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  if constexpr (std::is_convertible_v<A, long double> && std::is_convertible_v<B, long double>)
    return static_cast<long double>(a) == static_cast<long double>(b);
  else
    return a == b;
}

template <class Got, class Want>
void check_equal(const Got &got, const Want &want, const char *text, const char *file, int line) {
  if (!are_equal(got, want)) fail(file, line, text_of(text, " is ", got, ", want ", want));
}

template <class Action>
void check_throws(sycl::errc code, const char *cause, Action action, const char *file, int line) {
  try {
    action();
  } catch (const sycl::exception &error) {
    const std::string message = error.what();
    if (error.code() != code) fail(file, line, "wrong error code: " + message);
    if (message.find(cause) == std::string::npos) fail(file, line, "wrong message: " + message);
    return;
  }
  fail(file, line, "nothing was thrown");
}

} // namespace test

/// Its arguments are streamed into the message.
#define FAIL(...) test::fail(__FILE__, __LINE__, test::text_of(__VA_ARGS__))
#define CHECK(...) ((__VA_ARGS__) ? void() : test::fail(__FILE__, __LINE__, "not " #__VA_ARGS__))
/// For what must hold even on a driver that runs no kernel.
#define CHECK_HOST(...)                                                                            \
  ((__VA_ARGS__) ? void() : test::stop(__FILE__, __LINE__, "on the host, not " #__VA_ARGS__))
#define CHECK_EQ(got, ...) test::check_equal(got, __VA_ARGS__, #got, __FILE__, __LINE__)
/// The statement must throw `code`, with a message that contains `cause`.
#define CHECK_THROWS(code, cause, ...)                                                             \
  test::check_throws(code, cause, [&] { __VA_ARGS__; }, __FILE__, __LINE__)
