#include "compiler/lowering/cpu_code.hpp"

#include "compiler/lower/cpu/processor.hpp"

#include <sheaf/abi/lowering.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

using namespace llvm;
using namespace llvm::object;

namespace sheaf::lowering {
namespace {

namespace wire = abi::lowering;

constexpr std::uint64_t page_bytes = 4096;

Expected<SmallString<0>> emit_object(Module &module, unsigned level) {
  const std::unique_ptr<TargetMachine> machine = lower::cpu::make_target_machine(level);
  LLVMInitializeX86AsmPrinter();
  module.setDataLayout(machine->createDataLayout());
  module.setPICLevel(PICLevel::BigPIC);
  SmallString<0> object;
  {
    raw_svector_ostream out(object);
    legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile))
      return createStringError("this LLVM cannot write x86-64 code");
    passes.run(module);
  }
  return object;
}

/// Lays an object's sections end to end and resolves the references between them. What is left for
/// the runtime is whole addresses: its own, in tables, and those of library functions.
class flat_linker {
public:
  explicit flat_linker(const ELF64LEObjectFile &object) : m_object(object) {}

  Error link() {
    for (const ELFSectionRef section : m_object.sections())
      if (Error error = place(section)) return error;
    for (const SectionRef &table : m_object.sections()) {
      const section_iterator patched = cantFail(table.getRelocatedSection());
      if (patched == m_object.section_end() || !m_starts.contains(patched->getIndex())) continue;
      for (const ELFRelocationRef relocation : table.relocations())
        if (Error error = apply(relocation, m_starts[patched->getIndex()] + relocation.getOffset()))
          return error;
    }
    return Error::success();
  }

  std::uint64_t offset_of(StringRef name) const {
    return offset_of(*find_if(m_object.symbols(), [&](const SymbolRef &symbol) {
      return cantFail(symbol.getName()) == name && !is_imported(symbol);
    }));
  }

  std::string bytes;
  wire::fields fixups;

private:
  std::uint64_t append(StringRef contents, Align alignment) {
    const std::uint64_t start = alignTo(bytes.size(), alignment);
    bytes.resize(start);
    bytes += contents;
    return start;
  }

  Error place(const ELFSectionRef &section) {
    // Kernels throw nothing, so unwind tables are left out.
    if (!(section.getFlags() & ELF::SHF_ALLOC) || section.getType() == ELF::SHT_X86_64_UNWIND)
      return Error::success();
    if (section.getAlignment() > page_bytes)
      return createStringError("a constant is aligned to more than a page");
    m_starts[section.getIndex()] = append(section.isBSS() ? std::string(section.getSize(), '\0')
                                                          : cantFail(section.getContents()).str(),
                                          section.getAlignment());
    return Error::success();
  }

  bool is_imported(const SymbolRef &symbol) const {
    return cantFail(symbol.getSection()) == m_object.section_end();
  }

  std::uint64_t offset_of(const SymbolRef &symbol) const {
    return m_starts.at(cantFail(symbol.getSection())->getIndex()) + cantFail(symbol.getValue());
  }

  void store_address(std::uint64_t at, const SymbolRef &symbol, std::int64_t addend) {
    const bool imported = is_imported(symbol);
    support::endian::write64le(&bytes[at], (imported ? 0 : offset_of(symbol)) + addend);
    fixups.insert(fixups.end(), {utostr(at), imported ? cantFail(symbol.getName()).str() : ""});
  }

  /// Eight bytes that hold the symbol's address, and then a jump through them.
  std::uint64_t slot_of(const SymbolRef &symbol) {
    const auto [known, is_new] = m_slots.try_emplace(symbol);
    if (is_new) {
      constexpr char slot_and_jump[] = "\0\0\0\0\0\0\0\0\xff\x25\xf2\xff\xff\xff";
      known->second = append({slot_and_jump, sizeof slot_and_jump - 1}, Align(16));
      store_address(known->second, symbol, 0);
    }
    return known->second;
  }

  Error apply(const ELFRelocationRef &relocation, std::uint64_t at) {
    const SymbolRef symbol = *relocation.getSymbol();
    const std::int64_t addend = cantFail(relocation.getAddend());
    std::uint64_t destination = 0;
    switch (relocation.getType()) {
    case ELF::R_X86_64_64: store_address(at, symbol, addend); return Error::success();
    case ELF::R_X86_64_GOTPCREL:
    case ELF::R_X86_64_GOTPCRELX:
    case ELF::R_X86_64_REX_GOTPCRELX: destination = slot_of(symbol); break;
    case ELF::R_X86_64_PLT32:
      destination = is_imported(symbol) ? slot_of(symbol) + 8 : offset_of(symbol);
      break;
    default:
      if (relocation.getType() != ELF::R_X86_64_PC32 || is_imported(symbol))
        return createStringError("cannot load a relocation of type " + Twine(relocation.getType()));
      destination = offset_of(symbol);
    }
    support::endian::write32le(&bytes[at], destination + addend - at);
    return Error::success();
  }

  const ELF64LEObjectFile &m_object;
  /// By the section's index.
  std::map<std::uint64_t, std::uint64_t> m_starts;
  std::map<SymbolRef, std::uint64_t> m_slots;
};

} // namespace

Expected<std::string> make_cpu_code(Module &kernel, const lower::cpu::options &how) {
  if (how.level < 1 || how.level > 4)
    return createStringError("there is no x86-64 level " + Twine(how.level));
  StripDebugInfo(kernel);
  const lower::cpu::image image = lower::cpu::lower(kernel, how);
  Expected<SmallString<0>> emitted = emit_object(*image.module, how.level);
  if (!emitted) return emitted.takeError();
  Expected<ELF64LEObjectFile> object = ELF64LEObjectFile::create({*emitted, "kernel"});
  if (!object) return object.takeError();

  flat_linker linker(*object);
  if (Error error = linker.link()) return error;
  wire::fields parts{std::move(linker.bytes), utostr(linker.offset_of(how.entry_name)),
                     utostr(image.lanes), utostr(image.flags), utostr(image.frame_bytes)};
  append_range(parts, linker.fixups);
  return wire::pack(parts);
}

} // namespace sheaf::lowering
