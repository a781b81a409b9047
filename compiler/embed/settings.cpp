#include "compiler/embed/settings.hpp"

#include <sheaf/abi/cpu_level.hpp>

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace sheaf::embed {
namespace {

bool apply(StringRef key, StringRef value, settings &result) {
  targets::setting given{key, value, 0};
  to_integer(value, given.number, 10);

  if (key == "optimize" && value == "no")
    result.optimises = false;
  else if (key == "lower" && value == "no")
    result.lowers = false;
  else if (key == "gpu-images" && value == "optional")
    result.needs_gpu_images = false;
  else if (key == "lowering-program" && value == "absent")
    result.has_lowering_program = false;
  else if (key == "check")
    result.check = value;
  else if (key == "devicelib")
    result.device_library = value;
  else
    return any_of(result.targets.all, [&](const auto &each) { return each->apply(given); });
  return true;
}

} // namespace

Expected<settings> parse_settings(ArrayRef<std::string> words) {
  settings result;
  result.words = words;
  const auto has = [&](StringRef key) {
    return any_of(words, [&](StringRef word) { return word.split('=').first == key; });
  };
  result.leaves_cpu_code_open =
      none_of(ArrayRef<StringRef>{"cpu-level", "lanes", "variant-rows", "vectorize", "check"}, has);
  if (!has("cpu-level")) result.words.push_back("cpu-level=" + utostr(abi::host_cpu_level()));
  for (const StringRef word : result.words) {
    const auto [key, value] = word.split('=');
    if (!apply(key, value, result)) return createStringError("invalid setting '" + word + "'");
  }
  return result;
}

} // namespace sheaf::embed
