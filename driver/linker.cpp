// sheaf-ld: the linker as clang sees it. It runs the real linker, and checks whether the result
// holds kernels that wait for SYCL_EXTERNAL functions. Only then does it run the device link on
// that result, and link again with the object that the device link makes.
//
// So archives, linker scripts and link-time optimisation need no second implementation, and a
// program without such kernels pays for reading one section table.

#include "driver/linker.hpp"

#include "driver/checked_link.hpp"
#include "driver/error.hpp"
#include "driver/link_inputs.hpp"
#include "driver/linked_file.hpp"
#include "driver/process.hpp"

#include <sheaf/abi/link.hpp>

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Signals.h>

#include <algorithm>
#include <cstdio>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

/// The shared libraries that the command names, and that have SYCL_EXTERNAL functions.
arguments libraries_with_device_code(const arguments &command) {
  arguments files;
  for (const fs::path &input : link_inputs(command))
    if (is_shared_library(input) && has_section(input, abi::external_functions_section))
      files.push_back(input);
  return files;
}

bool link_device_code(const arguments &command, const std::string &linked,
                      const std::string &object) {
  arguments device_link = libraries_with_device_code(command);
  device_link.insert(device_link.begin(), {own_directory() / "sheaf-device-link", linked, object});
  return run(device_link);
}

bool link_again_with_kernels(arguments command, const std::string &output) {
  llvm::SmallString<128> path;
  if (const std::error_code cause = llvm::sys::fs::createTemporaryFile("sheaf-kernels", "o", path))
    throw error("cannot create a temporary file: " + cause.message());
  const llvm::FileRemover temporary(path);
  const std::string kernels(path);
  // The object goes ahead of the libraries, since kernels call the math library.
  command.insert(std::ranges::find(command, "-o"), kernels);
  return link_device_code(command, output, kernels) && run(command);
}

bool link(const arguments &given) {
  arguments command{"ld"};
  std::string output = "a.out";
  fs::path libraries = own_directory().parent_path();
  bool device_only = false, partial = false, checks = false;
  for (const std::string &word : expand_response_files(given)) {
    if (word.starts_with(real_linker_flag)) {
      command.front() = word.substr(real_linker_flag.size());
    } else if (word.starts_with(libraries_flag)) {
      libraries = word.substr(libraries_flag.size());
    } else if (word == checks_flag) {
      checks = true;
    } else if (word == device_only_flag) {
      device_only = true;
    } else {
      if (command.back() == "-o") output = word;
      partial = partial || word == "-r" || word == "--relocatable";
      command.push_back(word);
    }
  }

  if (!partial) add_checker(command, libraries, checks);
  if (!run(command)) return false;
  if (!fs::is_regular_file(output) ||
      (!device_only && (partial || !has_section(output, abi::waiting_kernels_section))))
    return true;

  // Removes the output on failure, or `make` would take the first link's result for a finished
  // program.
  llvm::FileRemover unfinished(output);
  llvm::sys::RemoveFileOnSignal(output);
  const bool is_finished = device_only ? link_device_code(command, output, output)
                                       : link_again_with_kernels(command, output);
  if (is_finished) unfinished.releaseFile();
  return is_finished;
}

} // namespace
} // namespace sheaf::driver

int main(int argc, char **argv) try {
  return sheaf::driver::link({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "sheaf++: error: %s\n", failure.what());
  return 1;
}
