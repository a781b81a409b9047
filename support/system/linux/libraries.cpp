#include "support/system/libraries.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>

namespace sheaf {
namespace {

template <class T> T read_at(const char *image, std::size_t offset) {
  T value;
  std::memcpy(&value, image + offset, sizeof value);
  return value;
}

} // namespace

bool is_library_for_this_system(std::string_view file) { return !file.ends_with(".dll"); }

void *open_library(const std::string &file, binding when) {
  return dlopen(file.c_str(), (when == binding::now ? RTLD_NOW : RTLD_LAZY) | RTLD_LOCAL);
}

std::string last_library_error() {
  const char *const reason = dlerror();
  return reason ? reason : "";
}

// Null also once the process has run out of namespaces.
void *open_library_privately(const std::string &file) {
  static constinit std::mutex mutex;
  static constinit Lmid_t space = LM_ID_NEWLM;
  const std::lock_guard lock(mutex);
  void *const library = dlmopen(space, file.c_str(), RTLD_LAZY);
  if (library) dlinfo(library, RTLD_DI_LMID, &space);
  return library;
}

void close_library(void *library) { dlclose(library); }

bool is_library_loaded(const std::string &file) {
  void *const library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (library) dlclose(library);
  return library != nullptr;
}

void *find_symbol(void *library, const char *name) noexcept { return dlsym(library, name); }

bool process_exports(const char *symbol) { return dlsym(RTLD_DEFAULT, symbol) != nullptr; }

std::string library_file_at(const void *address) {
  Dl_info library{};
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

std::size_t size_of_library(const char *image) {
  if (!image || std::strncmp(image, ELFMAG, SELFMAG) != 0 || image[EI_CLASS] != ELFCLASS64 ||
      image[EI_DATA] != ELFDATA2LSB)
    throw std::invalid_argument("a 64-bit little-endian ELF file");
  const auto header = read_at<Elf64_Ehdr>(image, 0);
  std::size_t end = header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize;
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = read_at<Elf64_Phdr>(image, header.e_phoff + i * header.e_phentsize);
    end = std::max<std::size_t>(end, segment.p_offset + segment.p_filesz);
  }
  return end;
}

// The file is in memory, so nothing is written to disk.
library_copy::library_copy(std::string_view bytes) : m_file(memfd_create("library", MFD_CLOEXEC)) {
  if (!m_file || !m_file.write(bytes)) throw std::system_error(last_system_error());
  m_path = "/proc/self/fd/" + std::to_string(m_file.number());
}

} // namespace sheaf
