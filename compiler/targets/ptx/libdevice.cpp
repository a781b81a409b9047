// libdevice: NVIDIA's math library, which the CUDA toolkit ships as bitcode. The functions that a
// kernel calls are copied into the kernel's module, so the program needs no toolkit to run. Where
// there is no toolkit, Sheaf's own library stands in. Sheaf's library also holds `printf`.
#include "compiler/targets/common/embedded_file.hpp"
#include "compiler/targets/ptx/lower.hpp"
#include "compiler/targets/ptx/steps.hpp"
#include "compiler/targets/ptx/toolkit.hpp"

#include <sheaf/abi/nvidia.hpp>

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

SHEAF_EMBED_FILE(sheaf_ptx_library, SHEAF_PTX_LIBRARY);

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr StringLiteral math_prefix = abi::libdevice_prefix, own_prefix = "__sheaf_";

/// The name, after its prefix, of the first function that is called but not defined.
std::optional<StringRef> first_missing(const Module &module, StringRef prefix) {
  for (const Function &function : module)
    if (function.isDeclaration() && !function.use_empty() && function.getName().starts_with(prefix))
      return function.getName().drop_front(prefix.size());
  return std::nullopt;
}

/// libdevice asks how it is being compiled. These are the answers of nvcc without fast math.
void answer_reflection(Module &module, unsigned architecture) {
  Function *reflect = module.getFunction("__nvvm_reflect");
  if (!reflect) return;
  for (User *user : make_early_inc_range(reflect->users())) {
    auto &call = *cast<CallInst>(user);
    StringRef question;
    getConstantStringInfo(call.getArgOperand(0)->stripPointerCasts(), question);
    const unsigned answer = StringSwitch<unsigned>(question)
                                .Case("__CUDA_ARCH", architecture * 10)
                                .Case("__CUDA_PREC_SQRT", 1)
                                .Case("__CUDA_PREC_DIV", 1)
                                .Default(0);
    replace(call, ConstantInt::get(call.getType(), answer));
  }
}

void make_internal(Module &module, const StringSet<> &linked) {
  for (const auto &name : linked)
    if (GlobalValue *value = module.getNamedValue(name.getKey()); !value->isDeclaration())
      value->setLinkage(GlobalValue::InternalLinkage);
}

Error link_needed(Module &module, std::unique_ptr<MemoryBuffer> bytes) {
  const std::string file = bytes->getBufferIdentifier().str();
  auto library = getOwningLazyBitcodeModule(std::move(bytes), module.getContext());
  if (!library) return createFileError(file, library.takeError());
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(*library), Linker::LinkOnlyNeeded, make_internal))
    return createStringError("cannot link '" + file + "'");
  return Error::success();
}

Error link_toolkits_math(Module &module, const options &how) {
  const std::string &toolkit = how.toolkit;
  const auto needed = first_missing(module, math_prefix);
  if (!needed || toolkit == no_toolkit) return Error::success();
  const std::vector<std::string> files = libdevice_search(toolkit);
  if (how.tried_files) *how.tried_files = files;
  const std::string &file = files.back();
  if (!sys::fs::exists(file)) {
    if (toolkit.empty()) return Error::success();
    return createStringError("on NVIDIA GPUs '" + *needed +
                             "' comes from the CUDA toolkit's libdevice, which is not in '" +
                             toolkit +
                             "'; install the toolkit there, or leave out --cuda-path= to use "
                             "another or Sheaf's own math");
  }
  auto bytes = MemoryBuffer::getFile(file, false, false);
  if (!bytes) return createFileError(file, bytes.getError());
  if (Error error = link_needed(module, std::move(*bytes))) return error;
  answer_reflection(module, how.architecture);
  return Error::success();
}

Error link_own_library(Module &module) {
  if (!first_missing(module, math_prefix) && !first_missing(module, own_prefix))
    return Error::success();
  const StringRef bitcode(sheaf_ptx_library, sheaf_ptx_library_end - sheaf_ptx_library);
  if (Error error =
          link_needed(module, MemoryBuffer::getMemBuffer(bitcode, "Sheaf's library", false)))
    return error;
  // Like all of devicelib, Sheaf's library was compiled as code for the host.
  for (Function &function : module) {
    for (const char *name : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(name);
    function.setComdat(nullptr);
  }
  for (GlobalVariable &variable : module.globals()) variable.setComdat(nullptr);
  return Error::success();
}

} // namespace

Error link_libdevice(Module &module, const options &how) {
  if (Error error = link_toolkits_math(module, how)) return error;
  if (Error error = link_own_library(module)) return error;
  if (const auto missing = first_missing(module, math_prefix))
    return createStringError("NVIDIA GPUs have no '" + *missing + "'");
  return Error::success();
}

} // namespace sheaf::targets::ptx
