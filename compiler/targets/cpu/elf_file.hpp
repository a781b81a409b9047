// Wraps flat code in ELF's headers and tables, from which debuggers and profilers learn its names
// and lines. The file is loaded whole, so each address in it equals its offset.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/BinaryFormat/ELF.h>

#include <string>
#include <vector>

namespace sheaf::targets::cpu {

/// The caller appends to `bytes`: first the code, and then other sections.
class elf_file {
public:
  elf_file();

  void add_function(llvm::StringRef name, std::uint64_t offset, std::uint64_t size);
  void end_code();
  /// The section reaches from `offset` to the end of the bytes so far.
  void end_section(llvm::StringRef name, std::uint64_t offset, bool has_address);

  /// Returns the offsets of the addresses that it wrote, which move with the file.
  std::vector<std::uint64_t> finish(std::uint16_t machine);

  std::string bytes;

private:
  std::uint32_t add_name(llvm::StringRef name);
  template <class Record> std::uint64_t append(const std::vector<Record> &table);
  llvm::ELF::Elf64_Phdr add_unwind_index();

  std::vector<llvm::ELF::Elf64_Shdr> m_sections{1};
  std::vector<llvm::ELF::Elf64_Sym> m_symbols{1};
  std::string m_names{'\0'};
  std::uint64_t m_unwind_table = 0;
};

} // namespace sheaf::targets::cpu
