// Makes a CPU image that the runtime can load without a linker.
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/cpu/lower.hpp"
#include "compiler/targets/cpu/processor.hpp"

#include <sheaf/abi/lowering.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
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

struct flat_code {
  std::string bytes;
  wire::fields fixups;
};

/// Lays what `entry` reaches end to end from address zero, and resolves the references within it.
/// What is left for the runtime is whole addresses: its own, in tables, and those of library
/// functions.
Expected<flat_code> link_flat(LinkGraph &graph, Symbol &entry) {
  x86_64::GOTTableManager addresses(graph);
  x86_64::PLTTableManager stubs(graph, addresses);
  SetVector<Block *> blocks;
  blocks.insert(&entry.getBlock());
  flat_code code;
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    Block &block = *blocks[next];
    if (block.getAlignment() > page_bytes)
      return createStringError("a constant is aligned to more than a page");
    block.setAddress(orc::ExecutorAddr(alignToBlock(code.bytes.size(), block)));
    code.bytes.resize(block.getAddress().getValue() + block.getSize());
    for (Edge &edge : block.edges()) {
      visitEdge(graph, &block, edge, addresses, stubs);
      if (edge.getTarget().isDefined()) blocks.insert(&edge.getTarget().getBlock());
    }
  }

  for (Block *block : blocks) {
    if (block->isZeroFill()) continue;
    const MutableArrayRef<char> content = block->getMutableContent(graph);
    for (const Edge &edge : block->edges()) {
      const StringRef imported = edge.getTarget().isDefined() ? "" : *edge.getTarget().getName();
      if (edge.getKind() == x86_64::Pointer64)
        append_values(code.fixups, utostr(block->getFixupAddress(edge).getValue()), imported.str());
      else if (!imported.empty())
        return createStringError("cannot load a direct reference to '" + imported + "'");
      if (Error error = x86_64::applyFixup(graph, *block, edge, nullptr)) return error;
    }
    copy(content, &code.bytes[block->getAddress().getValue()]);
  }
  return code;
}

} // namespace

Expected<std::string> make_flat_code(Module &kernel, const options &how) {
  if (how.level < 1 || how.level > 4)
    return createStringError("there is no x86-64 level " + Twine(how.level));
  StripDebugInfo(kernel);
  const image image = lower(kernel, how);
  const std::unique_ptr<TargetMachine> machine = make_target_machine(how.level);
  image.module->setDataLayout(machine->createDataLayout());
  image.module->setPICLevel(PICLevel::BigPIC);
  const std::string object = emit(*image.module, *machine, CodeGenFileType::ObjectFile);

  auto graph =
      createLinkGraphFromObject({object, "kernel"}, std::make_shared<orc::SymbolStringPool>());
  if (!graph) return graph.takeError();
  Symbol &entry = *(*graph)->findDefinedSymbolByName((*graph)->intern(how.entry_name));
  Expected<flat_code> code = link_flat(**graph, entry);
  if (!code) return code.takeError();
  wire::fields parts{std::move(code->bytes), utostr(entry.getAddress().getValue()),
                     utostr(image.lanes), utostr(image.flags), utostr(image.frame_bytes)};
  append_range(parts, code->fixups);
  return wire::pack(parts);
}

} // namespace sheaf::targets::cpu
