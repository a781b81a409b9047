#include "compiler/passes/kernel_passes.hpp"

#include "compiler/embed/embed.hpp"
#include "compiler/embed/link_record.hpp"
#include "compiler/extract/counters.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/diagnose.hpp"
#include "compiler/extract/host_builtins.hpp"
#include "compiler/extract/names.hpp"
#include "compiler/extract/variables.hpp"
#include "compiler/instrument/host.hpp"
#include "compiler/passes/extractor.hpp"
#include "compiler/targets/cpu/processor.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <list>

using namespace llvm;
using namespace sheaf::embed;
using namespace sheaf::extract;

namespace sheaf::passes {
namespace {

constexpr StringLiteral describe_name = "__sheaf_describe_kernel";
/// Marks a function that is `optnone` only until the deferred extraction.
constexpr StringLiteral deferred_attribute = "sheaf-deferred";
/// The position of the last argument, the kernel's name. A kernel that is described without it has
/// no identity.
constexpr unsigned name_argument = 5;

/// Lists the calls in the order of the file, so that messages come in that order too.
SmallVector<CallInst *> find_descriptions(Module &host) {
  SmallVector<CallInst *> calls;
  const Function *describe = host.getFunction(describe_name);
  if (!describe) return calls;
  SmallPtrSet<const Function *, 16> callers;
  for (const User *user : describe->users())
    if (const auto *call = dyn_cast<CallInst>(user)) callers.insert(call->getFunction());
  for (Function &function : host) {
    if (!callers.contains(&function)) continue;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledOperand() == describe)
        calls.push_back(call);
  }
  return calls;
}

std::optional<kernel::properties> read_description(const CallInst &call) {
  const auto *entry = dyn_cast<Function>(call.getArgOperand(0));
  if (!entry || entry->isDeclaration() || entry->arg_size() != 1 ||
      call.arg_size() < name_argument ||
      !std::all_of(call.arg_begin() + 1, call.arg_begin() + name_argument, IsaPred<ConstantInt>))
    return std::nullopt;
  const auto number = [&](unsigned index) -> unsigned {
    return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  if (number(1) > static_cast<unsigned>(abi::kernel_kind::nd_range) || !isPowerOf2_32(number(4)))
    return std::nullopt;
  kernel::properties facts;
  facts.kind = static_cast<abi::kernel_kind>(number(1));
  facts.dimensions = number(2);
  facts.closure_size = number(3);
  facts.closure_alignment = number(4);
  return facts;
}

bool calls_external_function(const editions &kernel) {
  const auto is_external = [](const Function &each) {
    return each.hasFnAttribute(external_attribute);
  };
  return any_of(kernel, [&](const auto &edition) { return any_of(*edition, is_external); });
}

bool can_host_kernels(const Module &host) {
  const Triple &target = host.getTargetTriple();
  if (targets::cpu::is_supported_host(target)) return true;
  host.getContext().emitError(
      "Sheaf compiles kernels for x86-64 Linux, AArch64 Linux and MinGW-w64 only, not for " +
      target.str());
  return false;
}

/// Takes each kernel from every pass that has it.
class file_extractor {
public:
  file_extractor(Module &module, extraction &state)
      : state(state), device_modules(take_device_modules(module)),
        host{module,
             state.how,
             identifier(module),
             take_annotations(module),
             {module.getContext(), state.how.device_library}} {
    host.identify.replace_calls(module);
    const bool has_work = module.getFunction(describe_name) || !host.annotations.empty();
    if ((!has_work && device_modules.empty()) || !can_host_kernels(module)) return;
    // The front end empties the host's kernels once it has the device's.
    if (device_modules.empty() && has_numbered_entries(host.annotations))
      module.getContext().emitError("this input has lost the code of its device pass");
    if (!device_modules.contains(0)) passes.emplace_back(host, module, 0);
    for (const auto &[architecture, source] : device_modules)
      passes.emplace_back(host, *source, architecture);
  }

  void run() {
    if (passes.empty()) return;
    for (CallInst *call : find_descriptions(host.module)) replace_description(*call);
    for (extractor &pass : passes)
      if (auto functions = pass.copy_external_functions())
        state.external_functions.push_back(std::move(functions));
  }

private:
  void replace_description(CallInst &call) {
    Constant *descriptor = PoisonValue::get(call.getType());
    if (auto facts = read_description(call)) {
      auto *entry = cast<Function>(call.getArgOperand(0));
      Constant *&known = descriptors[{entry, call.getArgOperand(1), call.getArgOperand(2)}];
      const auto *name = call.arg_size() > name_argument
                             ? dyn_cast<GlobalValue>(call.getArgOperand(name_argument))
                             : nullptr;
      if (!known) known = &extract_kernel(*entry, *facts, name);
      descriptor = known;
    } else {
      report(*call.getFunction(), call.getFunction()->getSubprogram(),
             describe_name + " takes a defined function and valid constants");
    }
    call.replaceAllUsesWith(descriptor);
    call.eraseFromParent();
  }

  GlobalVariable &extract_kernel(Function &entry, const kernel::properties &facts,
                                 const GlobalValue *name) {
    extracted_kernel result;
    result.is_local = entry.hasLocalLinkage();
    kernel_source first;
    for (extractor &pass : passes) {
      Function *own = pass.counterpart_of(entry);
      if (!own) continue;
      kernel_source attributes;
      result.editions.push_back(pass.copy_kernel(*own, facts, attributes));
      if (name)
        write_kernel_naming(kernel::entry_of(*result.editions.back()),
                            {host.identify(*name), !result.is_local});
      if (result.editions.size() > 1) continue;
      pass.check_functions(attributes);
      first = attributes;
    }
    if (result.editions.empty()) return describe_host_only_kernel(entry, facts);
    result.place = first.body ? first.body->getSubprogram() : nullptr;

    // Finishing needs the whole kernel, so the link starts again from the unfinished kernel. Faults
    // in this file's part are still reported now.
    editions unfinished;
    if (calls_external_function(result.editions))
      for (const auto &edition : result.editions) unfinished.push_back(CloneModule(*edition));
    const kernel::properties as_given =
        kernel::read_properties(kernel::entry_of(*result.editions.front()));
    const bool is_sound = finish_editions(result.editions, state.how, stage::compile);
    if (is_sound) check_allowed_features(*result.editions.front(), first);

    std::string symbol = ("__sheaf_kernel." + entry.getName()).str();
    result.waits_for_link = calls_external_function(result.editions);
    if (result.waits_for_link) {
      result.editions = std::move(unfinished);
      std::string contents;
      for (const auto &edition : result.editions) {
        export_variables(*edition, host.module, host.identify);
        contents += to_bitcode(*edition);
      }
      // The link must be able to name the descriptor, even if two files use one name for it.
      if (result.is_local)
        symbol += "." + utohexstr(xxh3_64bits(contents + join(state.how.words, " ")));
    } else if (is_sound && kernel::architecture_of(*result.editions.front()) == 0) {
      result.twin = passes.front().make_twin(entry, as_given, *result.editions.front());
    }
    GlobalVariable &descriptor = declare_descriptor(host.module, symbol);
    result.descriptor_symbol = descriptor.getName();
    if (is_sound) state.kernels.push_back(std::move(result));
    return descriptor;
  }

  /// Libraries do instantiate kernels in code that only the host's pass sees, and never launch
  /// them. So the error waits for the launch.
  GlobalVariable &describe_host_only_kernel(Function &entry, kernel::properties facts) {
    Module empty("kernel", entry.getContext());
    facts.name = kernel_name(entry, nullptr);
    kernel::write_properties(*Function::Create(entry.getFunctionType(), Function::ExternalLinkage,
                                               kernel::entry_name, empty),
                             facts);
    GlobalVariable &descriptor = declare_descriptor(host.module, "sheaf.host_only_kernel");
    descriptor.setLinkage(GlobalValue::InternalLinkage);
    embed_placeholder(descriptor, empty, abi::kernel_is_host_only);
    return descriptor;
  }

  extraction &state;
  const std::map<unsigned, std::unique_ptr<Module>> device_modules;
  host_file host;
  std::list<extractor> passes;
  DenseMap<std::tuple<Function *, Value *, Value *>, Constant *> descriptors;
};

void embed_kernel(GlobalVariable &descriptor, extracted_kernel &kernel, const settings &how,
                  cpu_code_table *earlier) {
  Module &host = *descriptor.getParent();
  if (kernel.waits_for_link) {
    for (const auto &edition : kernel.editions) {
      write_waiting_kernel(*edition, {kernel.descriptor_symbol, how.words});
      add_link_record(host, abi::waiting_kernels_section, *edition);
    }
    descriptor.setLinkage(GlobalValue::WeakAnyLinkage);
    embed_placeholder(descriptor, *kernel.editions.front());
    return;
  }
  descriptor.setLinkage(kernel.is_local ? GlobalValue::InternalLinkage
                                        : GlobalValue::LinkOnceODRLinkage);
  if (!kernel.is_local) descriptor.setComdat(host.getOrInsertComdat(descriptor.getName()));
  embed_images(descriptor, kernel.editions, how, kernel.place, earlier, kernel.twin);
}

void hold_optimiser_back(Module &host) {
  for (Function &function : host)
    if (!function.isDeclaration() && !function.hasOptNone()) {
      function.addFnAttr(Attribute::OptimizeNone);
      function.addFnAttr(deferred_attribute);
    }
}

void release_optimiser(Module &host) {
  for (Function &function : host)
    if (function.hasFnAttribute(deferred_attribute)) {
      function.removeFnAttr(Attribute::OptimizeNone);
      function.removeFnAttr(deferred_attribute);
    }
}

} // namespace

PreservedAnalyses extract_pass::run(Module &host, ModuleAnalysisManager &analyses) {
  if (now == turn::after_counters) {
    if (!std::exchange(state->is_deferred, false)) return PreservedAnalyses::all();
    release_optimiser(host);
  } else if (measures_coverage(host)) {
    state->is_deferred = true;
    hold_optimiser_back(host);
    return PreservedAnalyses::none();
  }

  Expected<settings> how = parse_settings(state->setting_words);
  if (!how) {
    host.getContext().emitError(toString(how.takeError()));
    return PreservedAnalyses::all();
  }
  state->how = std::move(*how);

  file_extractor(host, *state).run();
  if (!state->how.lowers) state->kernels.clear();

  // The entries are dead now. Even at -O0 they must go: they mention functions that need not exist
  // on the host, and compiling them would take time.
  lower_builtins_for_host(host);
  if (state->how.check) instrument::prepare_host(host);
  analyses.invalidate(host, PreservedAnalyses::none());
  GlobalDCEPass().run(host, analyses);
  return PreservedAnalyses::none();
}

PreservedAnalyses embed_pass::run(Module &host, ModuleAnalysisManager &) {
  if (state->how.check) instrument::instrument_host(host, *state->how.check);
  SmallVector<GlobalVariable *> descriptors;
  cpu_code_table earlier;
  const bool has_several = state->kernels.size() > 1;
  std::erase_if(state->kernels, [&](const extracted_kernel &kernel) {
    const GlobalVariable *descriptor = host.getNamedGlobal(kernel.descriptor_symbol);
    return !descriptor || descriptor->use_empty();
  });
  for (const extracted_kernel &kernel : state->kernels) earlier.crowd.add(*kernel.editions.front());
  for (extracted_kernel &kernel : std::exchange(state->kernels, {})) {
    GlobalVariable *descriptor = host.getNamedGlobal(kernel.descriptor_symbol);
    embed_kernel(*descriptor, kernel, state->how, has_several ? &earlier : nullptr);
    descriptors.push_back(descriptor);
  }
  embed_kernel_list(host, descriptors);
  drop_stand_in_list(host);
  for (const auto &functions : std::exchange(state->external_functions, {}))
    add_link_record(host, abi::external_functions_section, *functions);
  return PreservedAnalyses::none();
}

} // namespace sheaf::passes
