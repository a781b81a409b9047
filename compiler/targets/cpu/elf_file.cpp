#include "compiler/targets/cpu/elf_file.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <cstddef>
#include <cstring>

using namespace llvm;
using namespace llvm::ELF;

namespace sheaf::targets::cpu {
namespace {

constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint16_t code_section = 1;

struct file_start {
  Elf64_Ehdr header;
  Elf64_Phdr segments[2];
};

Elf64_Phdr segment(std::uint32_t type, std::uint32_t flags, std::uint64_t first, std::uint64_t last,
                   std::uint64_t alignment) {
  return {type, flags, first, first, first, last - first, last - first, alignment};
}

} // namespace

elf_file::elf_file() : bytes(sizeof(file_start), '\0') {}

std::uint32_t elf_file::add_name(StringRef name) {
  const std::uint32_t offset = m_names.size();
  (m_names += name) += '\0';
  return offset;
}

template <class Record> std::uint64_t elf_file::append(const std::vector<Record> &table) {
  const std::uint64_t offset = alignTo(bytes.size(), alignof(Record));
  bytes.resize(offset);
  bytes.append(reinterpret_cast<const char *>(table.data()), table.size() * sizeof(Record));
  return offset;
}

void elf_file::add_function(StringRef name, std::uint64_t offset, std::uint64_t size) {
  m_symbols.push_back({add_name(name), 0, 0, code_section, offset, size});
  m_symbols.back().setBindingAndType(STB_GLOBAL, STT_FUNC);
}

void elf_file::end_code() {
  end_section(".text", sizeof(file_start), true);
  m_sections[code_section].sh_flags |= SHF_EXECINSTR;
}

void elf_file::end_section(StringRef name, std::uint64_t offset, bool has_address) {
  m_sections.push_back({add_name(name), SHT_PROGBITS, has_address ? SHF_ALLOC : 0U,
                        has_address ? offset : 0, offset, bytes.size() - offset, 0, 0, 1, 0});
  if (name != ".eh_frame") return;
  m_unwind_table = offset;
  bytes.append(sizeof(std::uint32_t), '\0'); // A record of no length ends the table.
}

/// perf's unwinder finds a function's record only through this index. The records are in the order
/// of their functions, as the index must be.
Elf64_Phdr elf_file::add_unwind_index() {
  if (m_unwind_table == 0) return {};
  using namespace dwarf;
  constexpr std::uint32_t version_and_encodings = 1 | (DW_EH_PE_pcrel | DW_EH_PE_sdata4) << 8 |
                                                  DW_EH_PE_udata4 << 16 |
                                                  (DW_EH_PE_datarel | DW_EH_PE_sdata4) << 24;
  const std::uint64_t index = alignTo(bytes.size(), 4);
  const auto distance = [&](std::uint64_t to) { return static_cast<std::uint32_t>(to - index); };
  const auto word_at = [&](std::uint64_t offset) {
    return static_cast<std::int32_t>(support::endian::read32le(&bytes[offset]));
  };

  // A record starts with its length, zero unless it is a function's, and the way to that function.
  std::vector<std::uint32_t> words{version_and_encodings, distance(m_unwind_table) - 4, 0};
  for (std::uint64_t record = m_unwind_table; word_at(record) != 0; record += 4 + word_at(record))
    if (word_at(record + 4) != 0) {
      words.insert(words.end(), {distance(record + 8 + word_at(record + 8)), distance(record)});
      ++words[2];
    }
  append(words);
  end_section(".eh_frame_hdr", index, true);
  return segment(PT_GNU_EH_FRAME, PF_R, index, bytes.size(), 4);
}

std::vector<std::uint64_t> elf_file::finish(std::uint16_t machine) {
  const Elf64_Phdr unwind_index = add_unwind_index();
  const Elf64_Phdr loaded = segment(PT_LOAD, PF_R | PF_X, 0, bytes.size(), page_bytes);

  const std::uint64_t symbols = append(m_symbols);
  const auto names_section = static_cast<std::uint16_t>(m_sections.size() + 1);
  m_sections.push_back({add_name(".symtab"), SHT_SYMTAB, 0, 0, symbols, bytes.size() - symbols,
                        names_section, 1, alignof(Elf64_Sym), sizeof(Elf64_Sym)});
  m_sections.push_back(
      {add_name(".strtab"), SHT_STRTAB, 0, 0, bytes.size(), m_names.size(), 0, 0, 1, 0});
  bytes += m_names;
  const std::uint64_t sections = append(m_sections);

  const file_start start{{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                          .e_type = ET_DYN,
                          .e_machine = machine,
                          .e_version = EV_CURRENT,
                          .e_entry = 0,
                          .e_phoff = offsetof(file_start, segments),
                          .e_shoff = sections,
                          .e_flags = 0,
                          .e_ehsize = sizeof(Elf64_Ehdr),
                          .e_phentsize = sizeof(Elf64_Phdr),
                          .e_phnum = 2,
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = static_cast<std::uint16_t>(m_sections.size()),
                          .e_shstrndx = names_section},
                         {loaded, unwind_index}};
  std::memcpy(bytes.data(), &start, sizeof start);

  std::vector<std::uint64_t> addresses;
  addresses.reserve(std::size(start.segments) + m_symbols.size() + m_sections.size());
  for (std::size_t at = 0; at < std::size(start.segments); ++at)
    addresses.push_back(start.header.e_phoff + at * sizeof(Elf64_Phdr) +
                        offsetof(Elf64_Phdr, p_vaddr));
  for (std::size_t at = 1; at < m_symbols.size(); ++at)
    addresses.push_back(symbols + at * sizeof(Elf64_Sym) + offsetof(Elf64_Sym, st_value));
  for (std::size_t at = 1; at < m_sections.size(); ++at)
    if ((m_sections[at].sh_flags & SHF_ALLOC) != 0)
      addresses.push_back(sections + at * sizeof(Elf64_Shdr) + offsetof(Elf64_Shdr, sh_addr));
  return addresses;
}

} // namespace sheaf::targets::cpu
