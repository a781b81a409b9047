// The form of a PTX module whose entry may start before the kernel ahead of it has quite ended,
// which NVIDIA calls a programmatic dependent launch. The compiler assembles this form for the
// cards that have it, and the runtime gives it to their driver.
#pragma once

#include "support/assert.hpp"

#include <string>
#include <string_view>

namespace sheaf {

inline constexpr unsigned first_card_with_early_starts = 90;

/// `module` has one entry. Every thread first waits for the kernel ahead, and for its stores.
inline std::string with_early_start(std::string_view module) {
  // A wait does not order non-coherent loads, which lie outside PTX's memory model.
  constexpr std::string_view load = "ld.global", non_coherent_load = "ld.global.nc";
  std::string text;
  for (std::size_t at = 0; (at = module.find(non_coherent_load)) != module.npos;) {
    text += module.substr(0, at + load.size());
    module.remove_prefix(at + non_coherent_load.size());
  }
  text += module;

  const auto after = [&](std::string_view words, std::size_t from = 0) {
    const std::size_t at = text.find(words, from);
    SHEAF_ASSERT(at != text.npos);
    return at + words.size();
  };
  const auto raise = [&](std::string_view directive, std::string_view least) {
    const std::size_t start = after(directive);
    const std::size_t length = text.find_first_not_of("0123456789.", start) - start;
    if (length == least.size() && text.compare(start, length, least) < 0)
      text.replace(start, length, least);
  };
  raise(".version ", "7.8");
  raise(".target sm_", "90");
  return text.insert(after("\n{\n", after(".entry ")), "\tgriddepcontrol.wait;\n");
}

} // namespace sheaf
