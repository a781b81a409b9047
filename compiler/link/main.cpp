// sheaf-device-link LINKED OBJECT [LIBRARY...]: finishes the kernels that wait for SYCL_EXTERNAL
// functions.
//
// LINKED is a file in which the system's linker has gathered the link records. OBJECT gets the
// kernels' images, and descriptors that override the weak placeholders of the original objects.
// Each LIBRARY is a shared library, whose records the linker does not gather.

#include "compiler/embed/embed.hpp"
#include "compiler/embed/link_record.hpp"
#include "compiler/extract/diagnose.hpp"
#include "compiler/extract/flatten.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/cpu/processor.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Target/TargetMachine.h>

#include <set>

using namespace llvm;
using namespace sheaf::embed;
using namespace sheaf::extract;

namespace sheaf::link {
namespace {

const ExitOnError or_exit("sheaf++: error: device link: ");

using modules = std::vector<std::unique_ptr<Module>>;

template <class Part> using by_architecture = std::map<unsigned, Part *>;

/// Null if every part is for a later architecture.
template <class Part> Part *newest_for(unsigned architecture, const by_architecture<Part> &parts) {
  const auto later = parts.upper_bound(architecture);
  return later == parts.begin() ? nullptr : std::prev(later)->second;
}

/// Prints messages as clang does.
struct printer : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Error) return true;
    if (const auto *ours = dyn_cast<DiagnosticInfoUnsupported>(&info)) {
      if (ours->isLocationAvailable()) errs() << ours->getLocationStr() << ": ";
      WithColor::error() << ours->getMessage() << '\n';
    } else {
      DiagnosticPrinterRawOStream stream(WithColor::error());
      info.print(stream);
      stream << "\n";
    }
    return true;
  }
};

modules read_section(const object::ObjectFile &file, StringRef name, LLVMContext &context) {
  modules found;
  for (const object::SectionRef &section : file.sections())
    if (or_exit(section.getName()) == StringRef(abi::section_name(name, file.isCOFF())))
      for (auto &module : or_exit(read_link_records(or_exit(section.getContents()), context)))
        found.push_back(std::move(module));
  return found;
}

/// The SYCL_EXTERNAL functions of all passes. Of several definitions of a name, the first counts,
/// since all definitions of an inline function are alike.
class external_functions {
public:
  explicit external_functions(const modules &libraries) {
    for (const auto &library : libraries) {
      const unsigned architecture = kernel::architecture_of(*library);
      architectures.insert(architecture);
      for (GlobalValue &symbol : library->global_values())
        if (auto *function = dyn_cast<Function>(symbol.getAliaseeObject());
            function && !function->isDeclaration())
          m_definitions[symbol.getName()].try_emplace(architecture, function);
    }
  }

  Function *find(const Function &wanted, unsigned architecture) const {
    const auto found = m_definitions.find(wanted.getName());
    if (!wanted.hasFnAttribute(external_attribute) || found == m_definitions.end()) return nullptr;
    return newest_for(architecture, found->second);
  }

  std::set<unsigned> architectures;

private:
  StringMap<by_architecture<Function>> m_definitions;
};

/// Starts the object's debug information when the first kernel that was compiled with -g needs it.
void start_debug_info(Module &object, const Module &kernel) {
  if (kernel::emits_debug_info(object) || !kernel::emits_debug_info(kernel)) return;
  object.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(object);
  builder.createCompileUnit(dwarf::DW_LANG_C_plus_plus_14,
                            kernel.debug_compile_units_begin()->getFile(), "Sheaf", true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
  builder.finalize();
}

void link_kernel(Module &object, const by_architecture<Module> &waiting,
                 const external_functions &functions) {
  const waiting_kernel facts = read_waiting_kernel(*waiting.begin()->second);
  const settings how = or_exit(parse_settings(facts.setting_words));
  // A kernel also gets an edition where only a function that it calls has one.
  std::set<unsigned> architectures = how.check ? std::set<unsigned>() : functions.architectures;
  for (const auto &edition : waiting) architectures.insert(edition.first);

  editions kernel;
  for (const unsigned architecture : architectures) {
    Module *source = newest_for(architecture, waiting);
    if (!source) continue;
    flattener flat(*source,
                   [&](const Function &wanted) { return functions.find(wanted, architecture); });
    kernel.push_back(flat.isolate(&kernel::entry_of(*source)));
    kernel::bind_to_architecture(*kernel.back(), architecture);
  }
  if (!finish_editions(kernel, how, stage::link)) return;

  // The descriptor from -fsycl-link may meet a copy from a later device link.
  GlobalVariable &descriptor = declare_descriptor(object, facts.descriptor_symbol);
  descriptor.setComdat(object.getOrInsertComdat(facts.descriptor_symbol));
  start_debug_info(object, *kernel.front());
  embed_images(descriptor, kernel, how, nullptr);
}

void write_object(Module &object, TargetMachine &machine, StringRef path) {
  const std::string bytes = targets::emit(object, machine, CodeGenFileType::ObjectFile);
  or_exit(writeToOutput(path, [&](raw_ostream &file) {
    file << bytes;
    return Error::success();
  }));
}

int link_kernels(StringRef input, StringRef output, ArrayRef<const char *> shared_libraries) {
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<printer>());
  const auto file = or_exit(object::ObjectFile::createObjectFile(input));
  const modules kernels = read_section(*file.getBinary(), abi::waiting_kernels_section, context);
  modules libraries = read_section(*file.getBinary(), abi::external_functions_section, context);
  for (const char *path : shared_libraries)
    for (auto &library :
         read_section(*or_exit(object::ObjectFile::createObjectFile(path)).getBinary(),
                      abi::external_functions_section, context))
      libraries.push_back(std::move(library));
  const external_functions functions(libraries);
  MapVector<StringRef, by_architecture<Module>> waiting;
  StringSet<> symbols;
  for (const auto &edition : kernels)
    waiting[symbols.insert(read_waiting_kernel(*edition).descriptor_symbol).first->first()]
        .try_emplace(kernel::architecture_of(*edition), edition.get());

  Module object("sheaf-kernels", context);
  if (!kernels.empty())
    object.setTargetTriple(kernels.front()->getTargetTriple());
  else if (file.getBinary()->getArch() == Triple::aarch64)
    object.setTargetTriple(Triple("aarch64-unknown-linux-gnu"));
  const std::unique_ptr<TargetMachine> machine = targets::cpu::processor(object, 1).make_machine();
  object.setTargetTriple(machine->getTargetTriple());
  object.setDataLayout(machine->createDataLayout());
  object.setPICLevel(PICLevel::BigPIC);
  for (const auto &kernel : waiting) link_kernel(object, kernel.second, functions);

  if (!context.getDiagHandlerPtr()->HasErrors) write_object(object, *machine, output);
  return context.getDiagHandlerPtr()->HasErrors ? 1 : 0;
}

} // namespace
} // namespace sheaf::link

int main(int argc, char **argv) {
  const InitLLVM crash_reports(argc, argv);
  if (argc >= 3) return sheaf::link::link_kernels(argv[1], argv[2], {argv + 3, argv + argc});
  errs() << "usage: sheaf-device-link LINKED OBJECT [LIBRARY...]\n";
  return 2;
}
