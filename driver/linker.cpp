// sheaf-ld: the linker as clang sees it. It runs the real one, and looks whether the result holds
// kernels that wait for SYCL_EXTERNAL functions. Only then does it run the device link on that
// result, and link again with the object that this makes.
//
// So archives, linker scripts and link-time optimisation need no second implementation, and a
// program without such kernels pays for reading one section table.

#include "driver/linker.hpp"

#include "driver/checked_link.hpp"
#include "driver/elf.hpp"
#include "driver/error.hpp"
#include "driver/process.hpp"

#include <sheaf/abi/link.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <unistd.h>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

class temporary_object {
public:
  temporary_object() : path(fs::temp_directory_path() / "sheaf-kernels-XXXXXX.o") {
    const int file = mkstemps(path.data(), 2);
    if (file < 0) throw error("cannot create '" + path + "': " + std::strerror(errno));
    close(file);
  }
  ~temporary_object() { unlink(path.c_str()); }

  std::string path;
};

int link_device_code(const std::string &linked, const std::string &object) {
  return run({own_directory() / "sheaf-device-link", linked, object});
}

int link_again_with_kernels(arguments command, const std::string &output) {
  const temporary_object kernels;
  if (const int status = link_device_code(output, kernels.path)) return status;
  // Ahead of the libraries, since kernels call the math library.
  command.insert(std::ranges::find(command, "-o"), kernels.path);
  return run(command);
}

int link(const arguments &given) {
  arguments command{"ld"};
  std::string output = "a.out";
  bool device_only = false, partial = false, checks = false;
  for (const std::string &word : expand_response_files(given)) {
    if (word.starts_with(real_linker_flag)) {
      command.front() = word.substr(real_linker_flag.size());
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

  if (!partial) add_checker(command, checks);
  int status = run(command);
  if (status != 0 || !fs::is_regular_file(output)) return status;
  if (device_only)
    status = link_device_code(output, output);
  else if (!partial && has_section(output, abi::waiting_kernels_section))
    status = link_again_with_kernels(command, output);
  // Or `make` would take the first link's result for a finished one.
  if (status != 0) fs::remove(output);
  return status;
}

} // namespace
} // namespace sheaf::driver

int main(int argc, char **argv) try {
  return sheaf::driver::link({argv + 1, argv + argc});
} catch (const std::exception &failure) {
  std::fprintf(stderr, "sheaf++: error: %s\n", failure.what());
  return 1;
}
