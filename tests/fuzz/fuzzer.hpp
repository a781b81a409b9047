// A fuzzer is a file NAME.cpp that defines `fuzz`, with its words in NAME.dict.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

/// An exception that leaves it is a finding.
void fuzz(std::string_view input);

inline void require(bool holds, const char *property) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", property);
  std::abort();
}

/// Takes the text before `separator`, and that, from the front of `input`.
inline std::string_view take_until(std::string_view &input, char separator) {
  const std::string_view part = input.substr(0, input.find(separator));
  input.remove_prefix(part.size() + (part.size() < input.size()));
  return part;
}

/// Zero at the end.
inline std::uint8_t take_byte(std::string_view &input) {
  if (input.empty()) return 0;
  const char first = input.front();
  input.remove_prefix(1);
  return first;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  fuzz({data, size});
  return 0;
}
