// The checker's suppressions file, and its rules against one report.
#include "runtime/checker/suppressions.hpp"
#include "tests/fuzz/fuzzer.hpp"

#include <stdexcept>

void fuzz(std::string_view input) {
  using namespace sheaf::checker;
  finding found{};
  found.error.where.file = "/source/blur.cpp";
  found.error.where.line = 41;
  try {
    const bool is_hidden = suppressions::parse(input, "list").match(found);
    const std::string text(input);
    require(suppressions::parse(text + "\r\n\n# more\n", "list").match(found) == is_hidden,
            "blank lines and comments change nothing");
    require(suppressions::parse(text + "\n*:blur.cpp:41", "list").match(found),
            "a later rule applies, whatever comes before it");
  } catch (const std::invalid_argument &refusal) {
    require(std::string_view(refusal.what()).starts_with("list:"), "a refusal names the file");
  }
}
