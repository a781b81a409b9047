// Makes a CPU image that the runtime can load without a linker.
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/cpu/elf_file.hpp"
#include "compiler/targets/cpu/lower.hpp"
#include "compiler/targets/cpu/processor.hpp"

#include <sheaf/abi/lowering.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ExecutionEngine/JITLink/aarch64.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using namespace llvm::jitlink;

namespace sheaf::targets::cpu {
namespace {

namespace wire = abi::lowering;

constexpr std::uint64_t page_bytes = 4096;

struct x86_64_format {
  using address_table = x86_64::GOTTableManager;
  using stub_table = x86_64::PLTTableManager;
  static constexpr Edge::Kind whole_address = x86_64::Pointer64;
  static constexpr auto resolve = x86_64::applyFixup;
  static constexpr std::uint16_t machine = ELF::EM_X86_64;
};

struct aarch64_format {
  using address_table = aarch64::GOTTableManager;
  using stub_table = aarch64::PLTTableManager;
  static constexpr Edge::Kind whole_address = aarch64::Pointer64;
  static constexpr auto resolve = aarch64::applyFixup;
  static constexpr std::uint16_t machine = ELF::EM_AARCH64;
};

/// Lays an object's blocks into a file, and resolves the references among them. What is left for
/// the runtime is whole addresses: the file's own, and those of library functions.
template <class Format> class flat_linker {
public:
  flat_linker(LinkGraph &graph, Symbol &entry) : m_graph(graph), m_entry(entry) {}

  Error run() {
    if (Error error = place_code()) return error;
    place_descriptions();
    for (const auto &[block, offset] : m_placed)
      if (Error error = resolve(*block, offset)) return error;
    for (const std::uint64_t offset : m_file.finish(Format::machine))
      append_values(fixups, utostr(offset), std::string());
    return Error::success();
  }

  std::string take_bytes() { return std::move(m_file.bytes); }

  wire::fields fixups;

private:
  std::uint64_t place(Block &block) {
    const std::uint64_t offset = alignToBlock(m_file.bytes.size(), block);
    m_file.bytes.resize(offset + block.getSize());
    block.setAddress(orc::ExecutorAddr(offset));
    m_placed.emplace_back(&block, offset);
    return offset;
  }

  /// Takes what the entry reaches.
  Error place_code() {
    typename Format::address_table addresses(m_graph);
    typename Format::stub_table stubs(m_graph, addresses);
    SetVector<Block *> blocks;
    blocks.insert(&m_entry.getBlock());
    for (std::size_t next = 0; next < blocks.size(); ++next) {
      Block &block = *blocks[next];
      if (block.getAlignment() > page_bytes)
        return createStringError("a constant is aligned to more than a page");
      const std::uint64_t offset = place(block);
      if (block.getSection().getName() == stubs.getSectionName())
        m_file.add_function("sheaf_library_call", offset, block.getSize());
      for (Edge &edge : block.edges()) {
        visitEdge(m_graph, &block, edge, addresses, stubs);
        if (edge.getTarget().isDefined()) blocks.insert(&edge.getTarget().getBlock());
      }
    }
    for (Symbol *each : m_graph.defined_symbols())
      if (each->hasName() && each->isCallable() && blocks.contains(&each->getBlock()))
        m_file.add_function(*each->getName(), each->getAddress().getValue(), each->getSize());
    m_file.end_code();
    return Error::success();
  }

  /// The object has one block for each of these sections.
  void place_descriptions() {
    for (Section &section : m_graph.sections()) {
      const bool unwinds = section.getName() == ".eh_frame";
      if (section.blocks_size() != 1 || (!unwinds && !section.getName().starts_with(".debug_")))
        continue;
      Block &block = **section.blocks().begin();
      m_file.end_section(section.getName(), place(block), unwinds);
      // DWARF refers to its own sections by offsets from their starts.
      if (!unwinds) block.setAddress({});
    }
  }

  Error resolve(Block &block, std::uint64_t offset) {
    if (block.isZeroFill()) return Error::success();
    const MutableArrayRef<char> content = block.getMutableContent(m_graph);
    for (const Edge &edge : block.edges()) {
      const StringRef imported = edge.getTarget().isDefined() ? "" : *edge.getTarget().getName();
      if (edge.getKind() == Format::whole_address)
        append_values(fixups, utostr(offset + edge.getOffset()), imported.str());
      else if (!imported.empty())
        return createStringError("cannot load a direct reference to '" + imported + "'");
      if (Error error = Format::resolve(m_graph, block, edge, nullptr)) return error;
    }
    copy(content, &m_file.bytes[offset]);
    return Error::success();
  }

  LinkGraph &m_graph;
  Symbol &m_entry;
  elf_file m_file;
  std::vector<std::pair<Block *, std::uint64_t>> m_placed;
};

template <class Format>
Expected<std::string> pack_code(LinkGraph &graph, StringRef entry_name, const image &image) {
  Symbol &entry = *graph.findDefinedSymbolByName(graph.intern(entry_name));
  flat_linker<Format> linker(graph, entry);
  if (Error error = linker.run()) return error;
  wire::fields parts{linker.take_bytes(), utostr(entry.getAddress().getValue()),
                     utostr(image.lanes), utostr(image.flags), utostr(image.frame_bytes)};
  append_range(parts, linker.fixups);
  return wire::pack(parts);
}

} // namespace

Expected<std::string> make_flat_code(Module &kernel, const options &how) {
  if (how.level < 1 || how.level > 4)
    return createStringError("there is no CPU level " + Twine(how.level));
  const processor cpu(kernel, how.level);
  if (cpu.host.isOSWindows())
    return createStringError("code for Windows is made only ahead of time");
  if (!kernel::emits_debug_info(kernel)) StripDebugInfo(kernel);
  const image image = lower(kernel, how);
  const std::unique_ptr<TargetMachine> machine = cpu.make_machine();
  image.module->setDataLayout(machine->createDataLayout());
  image.module->setPICLevel(PICLevel::BigPIC);
  const std::string object = emit(*image.module, *machine, CodeGenFileType::ObjectFile);

  auto graph =
      createLinkGraphFromObject({object, "kernel"}, std::make_shared<orc::SymbolStringPool>());
  if (!graph) return graph.takeError();
  return cpu.is_arm() ? pack_code<aarch64_format>(**graph, how.entry_name, image)
                      : pack_code<x86_64_format>(**graph, how.entry_name, image);
}

} // namespace sheaf::targets::cpu
