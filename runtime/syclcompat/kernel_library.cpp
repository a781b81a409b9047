// Loads a shared library from an anonymous file in memory, so that nothing is written to disk and
// each load is a library of its own.
#include "runtime/syclcompat/queue_set.hpp"
#include "support/process_wide.hpp"

#include <syclcompat/kernel.hpp>

#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <span>

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

namespace syclcompat {
namespace {

[[noreturn]] void fail(const std::string &why) { throw std::runtime_error("syclcompat: " + why); }

std::string last_error() { return std::generic_category().message(errno); }
std::string path_of(int file) { return "/proc/self/fd/" + std::to_string(file); }

/// The loader knows a library by its path, so a file stays open while its library is loaded.
struct open_files : sheaf::process_wide<open_files> {
  std::mutex mutex;
  std::map<void *, int> by_library;
};

template <class T> T read_at(const char *image, std::size_t offset) {
  T value;
  std::memcpy(&value, image + offset, sizeof value);
  return value;
}

/// The size up to the end of whatever the headers name last.
std::size_t size_of_elf(const char *image) {
  if (!image || std::strncmp(image, ELFMAG, SELFMAG) != 0 || image[EI_CLASS] != ELFCLASS64 ||
      image[EI_DATA] != ELFDATA2LSB)
    fail("a kernel library must be a 64-bit little-endian ELF file");
  const auto header = read_at<Elf64_Ehdr>(image, 0);
  std::size_t end = header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize;
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = read_at<Elf64_Phdr>(image, header.e_phoff + i * header.e_phentsize);
    end = std::max<std::size_t>(end, segment.p_offset + segment.p_filesz);
  }
  return end;
}

void *open_copy(int file, std::span<const char> image, const std::string &name) {
  while (!image.empty()) {
    const ssize_t written = ::write(file, image.data(), image.size());
    if (written < 0 && errno != EINTR) fail("cannot copy " + name + ": " + last_error());
    image = image.subspan(std::max<ssize_t>(written, 0));
  }
  void *const library = dlopen(path_of(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) fail("cannot load " + name + ": " + dlerror());
  return library;
}

kernel_library load(std::span<const char> image, const std::string &name) {
  const int file = memfd_create("syclcompat kernel library", MFD_CLOEXEC);
  if (file < 0) fail("cannot copy " + name + ": " + last_error());
  void *library = nullptr;
  try {
    library = open_copy(file, image, name);
  } catch (...) {
    close(file);
    throw;
  }
  open_files &files = open_files::get();
  const std::lock_guard lock(files.mutex);
  files.by_library[library] = file;
  return library;
}

/// The library's file. With `forget`, the library no longer counts as loaded.
int file_of(void *library, bool forget) {
  open_files &files = open_files::get();
  const std::lock_guard lock(files.mutex);
  const auto found = files.by_library.find(library);
  if (found == files.by_library.end()) fail("this kernel library is not loaded");
  const int file = found->second;
  if (forget) files.by_library.erase(found);
  return file;
}

} // namespace

kernel_library load_kernel_library(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read " + path + ": " + last_error());
  const std::string image(std::istreambuf_iterator<char>(file), {});
  return load(image, path);
}

kernel_library load_kernel_library_mem(const char *image) {
  return load({image, size_of_elf(image)}, "the kernel library");
}

void unload_kernel_library(const kernel_library &library) {
  detail::wait_for_all_devices();
  const int file = file_of(library, true);
  dlclose(library);
  // The loader never unloads some libraries, such as those with unique symbols.
  if (void *const remains = dlopen(path_of(file).c_str(), RTLD_LAZY | RTLD_NOLOAD))
    dlclose(remains);
  else
    close(file);
}

kernel_function get_kernel_function(const kernel_library &library, const std::string &name) {
  file_of(library, false);
  void *const wrapper = dlsym(library, (name + "_wrapper").c_str());
  if (!wrapper) fail("the kernel library does not export " + name + "_wrapper");
  return reinterpret_cast<kernel_functor>(wrapper);
}

} // namespace syclcompat
