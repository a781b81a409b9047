// Faulty programs and their corrected twins, many to a file. judge.py runs them.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <map>
#include <string>

inline constexpr int count = 1000;

inline std::map<std::string, void (*)(bool)> all_cases;

/// The body has a fault unless `fixed`.
#define CASE(name)                                                                                 \
  static void name(bool fixed);                                                                    \
  static const bool name##_is_listed = all_cases.emplace(#name, name).second;                      \
  static void name(bool fixed)

/// The twin's dependency, which the faulty program lacks.
inline sycl::event only_if(bool fixed, const sycl::event &needed) {
  return fixed ? needed : sycl::event();
}

/// Keeps a read from being optimised away.
inline void use(int value) { std::printf("%d\n", value); }

// NOLINTNEXTLINE(misc-definitions-in-headers): each program is one file.
int main(int, char **arguments) {
  all_cases.at(arguments[1])(std::string(arguments[2]) == "fixed");
}
