#include "driver/link_inputs.hpp"

#include <algorithm>
#include <optional>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

/// Their next word may be a file's name, but is no input.
constexpr std::string_view flags_with_value[] = {"-o", "-soname", "-plugin", "-rpath",
                                                 "-dynamic-linker"};

std::optional<fs::path> find_library(const std::string &name, const arguments &folders) {
  const arguments files = name.starts_with(':')
                              ? arguments{name.substr(1)}
                              : arguments{"lib" + name + ".so", "lib" + name + ".a", name + ".dll",
                                          "lib" + name + ".dll"};
  std::error_code unreadable;
  for (const fs::path folder : folders)
    for (const std::string &file : files)
      if (fs::exists(folder / file, unreadable)) return folder / file;
  return std::nullopt;
}

} // namespace

std::vector<fs::path> link_inputs(const arguments &command) {
  // Every -L serves every -l, whichever comes first.
  arguments folders, inputs;
  for (std::size_t index = 1; index < command.size(); ++index) {
    std::string word = command[index];
    if ((word == "-L" || word == "-l") && index + 1 < command.size()) word += command[++index];
    if (std::ranges::count(flags_with_value, word) != 0)
      ++index;
    else if (word.starts_with("-L"))
      folders.push_back(word.substr(2));
    else if (word.starts_with("-l") || !word.starts_with('-'))
      inputs.push_back(word);
  }

  std::vector<fs::path> found;
  for (const std::string &input : inputs)
    if (!input.starts_with("-l"))
      found.emplace_back(input);
    else if (const auto library = find_library(input.substr(2), folders))
      found.push_back(*library);
  return found;
}

} // namespace sheaf::driver
