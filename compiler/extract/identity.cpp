#include "compiler/extract/identity.hpp"

#include "compiler/extract/diagnose.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

constexpr StringLiteral identify_name = "__sheaf_identify";
constexpr StringLiteral naming_attribute = "sheaf-tag";

/// The file's name is not enough: several folders may have a file of that name, and one file may be
/// compiled with several sets of macros. An absolute path would make builds unrepeatable.
std::uint64_t hash_of_file(const Module &host) {
  std::uint64_t hash = xxh3_64bits(host.getSourceFileName());
  for (const GlobalValue &symbol : host.global_values())
    hash = hash * 31 + xxh3_64bits(symbol.getName());
  return hash | 1;
}

} // namespace

abi::identity identifier::operator()(const GlobalValue &variable) {
  const bool is_local = variable.hasLocalLinkage();
  if (is_local && file == 0) file = hash_of_file(host);
  return {xxh3_64bits(variable.getName()), is_local ? file : 0};
}

void identifier::replace_calls(Module &module) {
  Function *identify = module.getFunction(identify_name);
  if (!identify) return;
  for (User *user : make_early_inc_range(identify->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call) continue;
    const auto *variable = dyn_cast<GlobalValue>(call->getArgOperand(call->arg_size() - 1));
    if (!variable)
      report(*call->getFunction(), call->getFunction()->getSubprogram(),
             "a specialization_id must be a variable of its own, not a member or an element");
    const abi::identity id = variable ? (*this)(*variable) : abi::identity{};
    Type *half = Type::getInt64Ty(host.getContext());
    Constant *both =
        ConstantStruct::getAnon({ConstantInt::get(half, id.name), ConstantInt::get(half, id.file)});
    // Windows returns it through memory, and Arm as an array.
    if (call->hasStructRetAttr())
      new StoreInst(both, call->getArgOperand(0), call->getIterator());
    else if (auto *array = dyn_cast<ArrayType>(call->getType()))
      call->replaceAllUsesWith(ConstantArray::get(
          array, {both->getAggregateElement(0U), both->getAggregateElement(1U)}));
    else
      call->replaceAllUsesWith(both);
    call->eraseFromParent();
  }
}

void write_kernel_naming(Function &entry, const kernel_naming &naming) {
  entry.addFnAttr(naming_attribute, utohexstr(naming.id.name) + "," + utohexstr(naming.id.file) +
                                        (naming.is_inline ? ",inline" : ""));
}

kernel_naming take_kernel_naming(Function &entry) {
  const auto [name, rest] = entry.getFnAttribute(naming_attribute).getValueAsString().split(',');
  const auto [file, linkage] = rest.split(',');
  kernel_naming naming;
  to_integer(name, naming.id.name, 16);
  to_integer(file, naming.id.file, 16);
  naming.is_inline = !linkage.empty();
  entry.removeFnAttr(naming_attribute);
  return naming;
}

} // namespace sheaf::extract
