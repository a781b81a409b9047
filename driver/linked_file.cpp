#include "driver/linked_file.hpp"

#include <sheaf/abi/link.hpp>

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/COFF.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

namespace sheaf::driver {
namespace {

bool has_pe_section(llvm::MemoryBufferRef bytes, std::string_view name) {
  const auto file = expectedToOptional(llvm::object::COFFObjectFile::create(bytes));
  return file && llvm::any_of((*file)->sections(), [&](const auto &section) {
           return expectedToOptional(section.getName()) ==
                  llvm::StringRef(abi::section_name(name, true));
         });
}

} // namespace

bool has_section(const std::string &path, std::string_view name) {
  const auto bytes = llvm::MemoryBuffer::getFile(path, false, false);
  if (bytes && (*bytes)->getBuffer().starts_with("MZ")) return has_pe_section(**bytes, name);
  if (!bytes || !(*bytes)->getBuffer().starts_with("\177ELF\2")) return false;
  const auto file = expectedToOptional(llvm::object::ELF64LEFile::create((*bytes)->getBuffer()));
  const auto sections = file ? expectedToOptional(file->sections()) : std::nullopt;
  return sections && llvm::any_of(*sections, [&](const auto &section) {
           return expectedToOptional(file->getSectionName(section)) == llvm::StringRef(name);
         });
}

bool is_shared_library(const std::string &path) {
  llvm::file_magic kind;
  return !llvm::identify_magic(path, kind) && (kind == llvm::file_magic::elf_shared_object ||
                                               kind == llvm::file_magic::pecoff_executable);
}

} // namespace sheaf::driver
