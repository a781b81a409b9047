// The input is two response files, `a` and `b`, with a form feed between. The command is `@a`.
#include "driver/clang_command.hpp"
#include "driver/error.hpp"
#include "driver/linked_file.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/unit/scratch_tree.hpp"

#include <algorithm>

void fuzz(std::string_view input) try {
  using namespace sheaf::driver;
  static const scratch_tree scratch;
  for (const char *name : {"a", "b"}) {
    std::string text(take_until(input, '\f'));
    // No argument may name a file outside the folder.
    std::ranges::replace(text, '/', '_');
    scratch.write(name, text);
  }
  // libFuzzer's own paths are absolute.
  std::filesystem::current_path(scratch.root());

  has_section("b", ".text");
  const arguments words = expand_response_files({"@a"});
  require(split_words(quote_words(words)) == words, "quoting keeps every word");
  clang_command(parse_options(words), "/prefix");
} catch (const sheaf::driver::error &refusal) {
  require(*refusal.what() != '\0', "a refusal says why");
}
