#include "compiler/passes/extractor.hpp"

#include "compiler/extract/counters.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/host_builtins.hpp"
#include "compiler/kernel/verify.hpp"

#include <sheaf/abi/annotations.hpp>
#include <sheaf/abi/nvidia.hpp>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace sheaf::extract;

namespace sheaf::passes {
namespace {

/// The annotation that gives a kernel's entry the same number in every pass. Empty if none does.
StringRef number_of(Function &function, const annotation_map &annotations) {
  for (const annotation &each : annotations.lookup(&function))
    if (("sheaf." + each.name).str().starts_with(abi::entry_annotation)) return each.name;
  return "";
}

definition_finder library_of(host_file &host) {
  return [&host](const Function &wanted) { return host.library.find(wanted); };
}

} // namespace

std::map<unsigned, std::unique_ptr<Module>> take_device_modules(Module &host) {
  std::map<unsigned, std::unique_ptr<Module>> modules;
  for (GlobalVariable &variable : make_early_inc_range(host.globals())) {
    StringRef name = variable.getName();
    unsigned architecture = 0;
    if (!name.consume_front(abi::device_code_prefix) || name.getAsInteger(10, architecture))
      continue;
    std::unique_ptr<Module> &module = modules[architecture];
    module = std::make_unique<Module>("failed", host.getContext());
    if (const auto *bytes = dyn_cast<ConstantDataArray>(variable.getInitializer())) {
      auto parsed =
          parseBitcodeFile({bytes->getAsString().drop_back(), "device pass"}, host.getContext());
      if (parsed)
        module = std::move(*parsed);
      else
        host.getContext().emitError("cannot read a device pass: " + toString(parsed.takeError()));
    }
    variable.eraseFromParent();
  }
  return modules;
}

bool has_numbered_entries(const annotation_map &annotations) {
  return any_of(annotations,
                [&](const auto &each) { return !number_of(*each.first, annotations).empty(); });
}

Function *device_library::find(const Function &wanted) {
  const StringRef name = wanted.getName();
  const bool is_builtin = name.starts_with("__sheaf_") && !name.starts_with(image_function_prefix);
  if (is_builtin || kernel::is_math_function(wanted)) return nullptr;
  if (const std::string file = std::exchange(path, ""); !file.empty()) {
    auto bytes = errorOrToExpected(MemoryBuffer::getFile(file));
    auto parsed =
        bytes ? getOwningLazyBitcodeModule(std::move(*bytes), context) : bytes.takeError();
    if (parsed)
      module = std::move(*parsed);
    else
      context.emitError("cannot read '" + file + "': " + toString(parsed.takeError()));
  }
  Function *found = module ? module->getFunction(name) : nullptr;
  const bool matches = found && found->getFunctionType() == wanted.getFunctionType();
  return matches && !found->isDeclaration() ? found : nullptr;
}

extractor::extractor(host_file &host, Module &source, unsigned architecture)
    : host(host), source(source), architecture(architecture),
      annotations(&source == &host.module ? host.annotations : take_annotations(source)),
      flat(source, library_of(host), nullptr,
           measures_coverage(host.module) ? drop_counters : nullptr) {
  if (architecture == 0) twins.emplace(host.module, source, host.how, library_of(host));
  host.identify.replace_calls(source);
  const auto is_external = [](const annotation &each) { return each.name == "external"; };
  for (Function &function : source) {
    if (const StringRef number = number_of(function, annotations); !number.empty())
      entries[number] = &function;
    if (none_of(annotations.lookup(&function), is_external)) continue;
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      external_functions.push_back(&function);
    // DPC++ asks for the mark on libdevice's functions too, though no file defines them.
    else if (function.isDeclaration() && !function.getName().starts_with(abi::libdevice_prefix))
      function.addFnAttr(external_attribute);
  }
}

Function *extractor::counterpart_of(Function &host_entry) const {
  return &source == &host.module ? &host_entry
                                 : entries.lookup(number_of(host_entry, host.annotations));
}

std::unique_ptr<Module> extractor::copy(ArrayRef<Function *> functions) {
  std::unique_ptr<Module> part = flat.isolate(functions);
  kernel::bind_to_architecture(*part, architecture);
  if (&source != &host.module) share_variables(*part, source, host.module);
  return part;
}

std::unique_ptr<Module> extractor::copy_kernel(Function &entry, kernel::properties facts,
                                               kernel_source &attributes) {
  attributes = apply_attributes(entry, annotations, facts);
  std::unique_ptr<Module> kernel = copy(&entry);
  Function &own = *kernel->getFunction(entry.getName());
  own.setName(kernel::entry_name);
  kernel::write_properties(own, facts);
  retain_variables(*kernel, host.module);
  return kernel;
}

embed::twin extractor::make_twin(Function &host_entry, const kernel::properties &facts,
                                 const Module &finished) {
  Function *own = counterpart_of(host_entry);
  return twins && own ? twins->make(*own, facts, finished) : embed::twin();
}

void extractor::check_functions(const kernel_source &attributes) {
  for (Function *function : attributes.functions_with_aspects)
    if (checked_functions.insert(function).second)
      check_function_features(*flat.isolate(function), *function, annotations);
}

std::unique_ptr<Module> extractor::copy_external_functions() {
  if (external_functions.empty()) return nullptr;
  std::unique_ptr<Module> functions = copy(external_functions);
  export_variables(*functions, host.module, host.identify);
  // Callers ask for a constructor or destructor by a name that is only an alias here.
  for (const GlobalAlias &alias : source.aliases()) {
    const GlobalObject *target = alias.getAliaseeObject();
    if (is_contained(external_functions, target))
      GlobalAlias::create(alias.getName(), functions->getFunction(target->getName()));
  }
  return functions;
}

} // namespace sheaf::passes
