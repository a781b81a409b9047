#include "driver/elf.hpp"

#include <cstring>
#include <elf.h>
#include <fstream>

namespace sheaf::driver {

bool has_section(const std::string &path, std::string_view name) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](std::uint64_t offset, void *into, std::size_t size) {
    file.clear();
    file.seekg(static_cast<std::streamoff>(offset));
    return file.read(static_cast<char *>(into), static_cast<std::streamsize>(size)).good();
  };

  Elf64_Ehdr header{};
  if (!read(0, &header, sizeof header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shoff == 0)
    return false;
  const auto read_section = [&](std::uint64_t index, Elf64_Shdr &section) {
    return read(header.e_shoff + index * sizeof section, &section, sizeof section);
  };

  // Numbers too large for the file's header stand in the first section's.
  Elf64_Shdr section{}, names{};
  if (!read_section(0, section)) return false;
  const std::uint64_t count = header.e_shnum ? header.e_shnum : section.sh_size;
  if (!read_section(header.e_shstrndx == SHN_XINDEX ? section.sh_link : header.e_shstrndx, names))
    return false;

  const std::string wanted = std::string(name) + '\0';
  std::string found = wanted;
  for (std::uint64_t index = 1; index < count && read_section(index, section); ++index)
    if (read(names.sh_offset + section.sh_name, found.data(), found.size()) && found == wanted)
      return true;
  return false;
}

} // namespace sheaf::driver
