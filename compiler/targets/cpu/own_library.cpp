// Brings in functions of Sheaf's math library, which is built into the lowering as optimised
// bitcode. The image gets copies of what it calls.
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/common/embedded_file.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/inlining.hpp"
#include "compiler/targets/cpu/steps.hpp"
#include "compiler/targets/cpu/vector_math.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

SHEAF_EMBED_FILE(sheaf_cpu_library, SHEAF_CPU_LIBRARY);

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

Value *call_own(IRBuilder<> &b, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](Value *each) { return each->getType(); });
  const std::string symbol =
      ("sheaf_math_" + name + (is_single_precision(arguments) ? "f" : "")).str();
  return b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                          symbol, FunctionType::get(result, types, false)),
                      arguments);
}

Value *no_quicker_form(IRBuilder<> &b, Intrinsic::ID id, ArrayRef<Value *> arguments) {
  if (id != Intrinsic::sin && id != Intrinsic::cos) return nullptr;
  return call_own(b, id == Intrinsic::sin ? "sin" : "cos", b.getFloatTy(), arguments);
}

void define_what_is_called(Module &module, const processor &cpu) {
  const auto is_wanted = [](const Function &each) {
    return each.isDeclaration() && each.getName().starts_with("sheaf_math_");
  };
  if (none_of(module, is_wanted)) return;
  const StringRef bitcode(sheaf_cpu_library, sheaf_cpu_library_end - sheaf_cpu_library);
  auto library = cantFail(getLazyBitcodeModule({bitcode, "Sheaf's library"}, module.getContext()));
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  for (GlobalObject &each : library->global_objects()) each.setComdat(nullptr);
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded,
                      [&](Module &, const StringSet<> &linked) {
                        for (const StringRef name : linked.keys()) {
                          GlobalValue &added = *module.getNamedValue(name);
                          if (added.isDeclaration()) continue;
                          added.setLinkage(GlobalValue::InternalLinkage);
                          if (auto *function = dyn_cast<Function>(&added)) cpu.claim(*function);
                        }
                      });
}

} // namespace

void inline_own_math(ArrayRef<CallInst *> calls, const processor &cpu) {
  if (calls.empty()) return;
  SmallVector<CallInst *> own;
  for (CallInst *call : calls) {
    IRBuilder<> b(call);
    const StringRef name = math_function_name(*call);
    const char *form = is_contained({"sin", "cos", "tan"}, name) ? "near_" : "";
    own.push_back(cast<CallInst>(
        call_own(b, (form + name).str(), call->getType(), SmallVector<Value *>(call->args()))));
    replace(*call, own.back());
  }
  define_what_is_called(*own.front()->getModule(), cpu);
  for (CallInst *call : own) inline_call(*call);
}

void call_own_math(Function &entry, const processor &cpu) {
  for (Function *each : kernel::with_subroutines(entry))
    call_math_library(*each, {call_own, no_quicker_form});
  define_what_is_called(*entry.getParent(), cpu);
}

} // namespace sheaf::targets::cpu
