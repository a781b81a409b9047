#include "compiler/targets/spirv/ocloc.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// Programs hold kernels that they launch only where the device has what those need. The runtime
/// refuses them elsewhere.
bool is_beyond_device(StringRef log) {
  return log.contains("Double type is not supported") ||
         log.contains("Kernel compiled with required subgroup size");
}

std::string contents_of(const std::string &path) {
  const auto file = MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

} // namespace

Expected<std::optional<std::string>> compile_with_ocloc(StringRef program, const intel_gpu &gpu,
                                                        StringRef module, std::string options) {
  SmallString<128> folder;
  if (const std::error_code problem = sys::fs::createUniqueDirectory("sheaf-ocloc", folder))
    return createStringError("cannot make a temporary folder for ocloc: " + problem.message());
  const scope_exit clean_up([&] { static_cast<void>(sys::fs::remove_directories(folder)); });
  const std::string input = (folder + "/kernel.spv").str(), output = (folder + "/kernel").str(),
                    log = (folder + "/log").str();
  if (Error problem = writeToOutput(input, [&](raw_ostream &out) {
        out << module;
        return Error::success();
      }))
    return problem;

  // Given the SPIR-V too, a driver would compile that for a device that the binary does not suit.
  SmallVector<StringRef> command{program, "compile", "-q",   "-spirv_input", "-exclude_ir", "-file",
                                 input,   "-o",      output, "-device",      gpu.name};
  for (auto next = gpu.arguments.begin(); next != gpu.arguments.end(); ++next)
    if (*next == "-options" && next + 1 != gpu.arguments.end())
      options += ' ' + *++next;
    else
      command.push_back(*next);
  command.append({"-options", options});

  std::string why;
  const int status =
      sys::ExecuteAndWait(program, command, std::nullopt, {"", log, log}, 0, 0, &why);
  if (std::string binary = contents_of(output); status == 0 && !binary.empty()) return binary;
  const std::string text = contents_of(log);
  if (is_beyond_device(text)) return std::nullopt;
  return createStringError("ocloc fails for the device '" + gpu.name + "':\n" +
                           StringRef(why + text).trim());
}

} // namespace sheaf::targets::spirv
