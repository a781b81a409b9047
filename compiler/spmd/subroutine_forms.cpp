#include "compiler/spmd/subroutine_forms.hpp"

#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/steps.hpp"
#include "compiler/spmd/widen.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Once a subroutine has this many forms, further calls pass every argument as a vector.
constexpr std::size_t most_special_forms = 4;

/// A copy with one more parameter, for the lane's number.
Function &copy_with_lane(Function &subroutine) {
  SmallVector<Type *> types(subroutine.getFunctionType()->params());
  types.push_back(Type::getInt32Ty(subroutine.getContext()));
  Function &copy = *Function::Create(FunctionType::get(subroutine.getReturnType(), types, false),
                                     Function::InternalLinkage, "", subroutine.getParent());
  ValueToValueMapTy values;
  for (auto [from, to] : zip(subroutine.args(), copy.args())) values[&from] = &to;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(&copy, &subroutine, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  copy.addParamAttr(subroutine.arg_size(), Attribute::get(copy.getContext(), parameter::lane));
  return copy;
}

/// An integer with a stride would lose what is known of its wrapping, and so gain little.
std::optional<std::int64_t> stride_to_keep(const Value &argument, const shape &form) {
  if (!form.affine || form.guarded || (form.stride != 0 && !argument.getType()->isPointerTy()))
    return std::nullopt;
  return form.stride;
}

} // namespace

std::optional<Value *> subroutine_forms::widen(lane_builder &b, CallInst &call) {
  if (runs_lane_by_lane(call)) return std::nullopt;
  Function &subroutine = *call.getCalledFunction();
  auto &forms = m_forms[&subroutine];
  signature known{{}, !b.is_full(b.mask)};
  for (const Value *argument : call.args())
    known.strides.push_back(stride_to_keep(*argument, b.shapes[argument]));
  if (!forms.contains(known) && forms.size() >= most_special_forms)
    std::ranges::fill(known.strides, std::nullopt);
  const auto [form, is_new] = forms.try_emplace(known);
  if (is_new) form->second = make(subroutine, known, b);
  if (!form->second) return std::nullopt;

  SmallVector<Value *> arguments;
  for (const auto [argument, stride] : zip(call.args(), known.strides))
    arguments.push_back(stride ? b.first_lane(argument) : b.vector(argument));
  if (known.is_masked) arguments.push_back(b.CreateSExt(b.mask, b.vector_type(b.getInt32Ty())));
  Value *result = b.CreateCall(form->second, arguments);
  return result->getType()->isVoidTy() ? nullptr : result;
}

Function *subroutine_forms::make(Function &subroutine, const signature &known,
                                 lane_builder &caller) {
  LLVMContext &context = subroutine.getContext();
  Function &scalar = copy_with_lane(subroutine);
  const scope_exit erase([&] { scalar.eraseFromParent(); });
  SmallVector<Type *> types;
  for (auto [each, stride] : zip(scalar.args(), known.strides)) {
    each.addAttr(stride ? Attribute::get(context, parameter::stride, itostr(*stride))
                        : Attribute::get(context, parameter::varying));
    types.push_back(stride ? each.getType() : caller.vector_type(each.getType()));
  }
  if (known.is_masked) types.push_back(caller.vector_type(caller.getInt32Ty()));

  spread_private_memory(scalar, caller.lanes);
  const shape_analysis shapes(scalar, caller.lanes);
  if (find_obstacle(shapes)) return nullptr;

  Type *result = subroutine.getReturnType();
  Function &form = *Function::Create(
      FunctionType::get(result->isVoidTy() ? result : caller.vector_type(result), types, false),
      Function::InternalLinkage, subroutine.getName() + ".lanes", subroutine.getParent());
  form.addFnAttrs(AttrBuilder(context, subroutine.getAttributes().getFnAttrs()));
  widen_subroutine(scalar, form, shapes, caller.processor, *this);
  return &form;
}

} // namespace sheaf::spmd
