#include "compiler/device_pass/macros.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

struct device_macro {
  llvm::StringLiteral name;
  bool is_portable, is_nvidia;
};

constexpr llvm::StringLiteral architecture_macro = "__SYCL_CUDA_ARCH__";

/// What DPC++ defines for spir64 and for nvptx64-nvidia-cuda.
constexpr device_macro device_macros[] = {{"__SYCL_DEVICE_ONLY__", true, true},
                                          {"__SPIR__", true, false},
                                          {"__SPIR", true, false},
                                          {"__SPIR64__", true, false},
                                          {"__SPIR64", true, false},
                                          {"__NVPTX__", false, true},
                                          {"__PTX__", false, true},
                                          {architecture_macro, false, true}};

/// Sheaf has one kind of pointer. These attributes become an unknown one, which clang allows in
/// every position.
constexpr llvm::StringLiteral address_spaces[] = {
    "private", "global", "local", "constant", "generic", "global_device", "global_host"};

std::string record_of(const device_macro &macro) { return ("__SHEAF_TESTED" + macro.name).str(); }

bool is_tested(Preprocessor &preprocessor, const device_macro &macro) {
  if (preprocessor.isMacroDefined(record_of(macro))) return true;
  const IdentifierTable &names = preprocessor.getIdentifierTable();
  const auto found = names.find(macro.name);
  if (found == names.end()) return false;
  const MacroInfo *definition = preprocessor.getMacroInfo(found->second);
  return !definition || definition->isUsed();
}

} // namespace

void define_macros(PreprocessorOptions &options, unsigned pass) {
  for (const device_macro &macro : device_macros)
    if (pass == portable ? macro.is_portable : macro.is_nvidia)
      options.addMacroDef(
          (macro.name + "=" + Twine(macro.name == architecture_macro ? pass * 10 : 1)).str());
  options.addMacroDef("__SHEAF_DEVICE_PASS__");
  // True of a GPU's code at any -O. Libraries avoid faults of Intel's unoptimised code by asking
  // for sub-group sizes that they assume the device lists.
  options.addMacroDef("__OPTIMIZE__=1");
  for (const StringRef space : address_spaces)
    options.addMacroDef(("opencl_" + space + "=sheaf_any_address_space").str());
}

tested_macros find_tested_macros(Preprocessor &preprocessor) {
  tested_macros tested;
  for (const device_macro &macro : device_macros) {
    if (!is_tested(preprocessor, macro)) continue;
    tested.device |= macro.is_portable;
    tested.target |= macro.is_portable != macro.is_nvidia;
    tested.architecture |= macro.name == architecture_macro;
  }
  return tested;
}

void record_tested_macros(Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const SourceLocation place = sources.getLocForEndOfFile(sources.getMainFileID());
  for (const device_macro &macro : device_macros)
    if (is_tested(preprocessor, macro))
      preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(record_of(macro)),
                                           preprocessor.AllocateMacroInfo(place));
}

bool precompiled_header_tests_macros(Preprocessor &preprocessor) {
  return llvm::any_of(device_macros, [&](const device_macro &macro) {
    return preprocessor.isMacroDefined(record_of(macro));
  });
}

} // namespace sheaf::device_pass
