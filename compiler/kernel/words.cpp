// Gives a subroutine a signature that means the same on every target, whatever the host's calling
// convention made of it.
//
// Before:                                   After:
//   define {i64, i64} @f(float %x, i8 %k)     define void @f(i32 %x.bits, i32 %k.wide, ptr %result)
#include "compiler/kernel/subroutines.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

/// Converts values to and from the words that carry them.
class word_builder : public IRBuilder<> {
public:
  word_builder(LLVMContext &context, pointers how) : IRBuilder<>(context), m_how(how) {}

  static bool fits_a_word(const Type *type) {
    return type->isPointerTy() || ((type->isIntegerTy() || type->isFloatingPointTy()) &&
                                   type->getPrimitiveSizeInBits() <= 64);
  }

  Type *word_for(const Type *type) {
    if (fits_a_word(type) && !type->isPointerTy())
      return type->getPrimitiveSizeInBits() <= 32 ? getInt32Ty() : getInt64Ty();
    return m_how == pointers::allowed ? static_cast<Type *>(getPtrTy()) : getInt64Ty();
  }

  Value *to_word(Value *value) {
    Type *type = value->getType();
    if (type->isPointerTy()) return CreateBitOrPointerCast(value, word_for(type));
    if (fits_a_word(type)) return CreateZExt(CreateBitCast(value, bits_of(type)), word_for(type));
    Value *place = variable(type);
    store_members(value, place);
    return to_word(place);
  }

  Value *from_word(Value *word, Type *type) {
    if (type->isPointerTy()) return CreateBitOrPointerCast(word, type);
    if (fits_a_word(type)) return CreateBitCast(CreateTrunc(word, bits_of(type)), type);
    return load_members(type, from_word(word, getPtrTy()));
  }

  /// The vectoriser cannot load or store a whole structure.
  void store_members(Value *value, Value *place) {
    Type *type = value->getType();
    if (!type->isAggregateType()) CreateStore(value, place);
    for (const unsigned index : seq(member_count(type)))
      store_members(CreateExtractValue(value, index),
                    CreateConstInBoundsGEP2_32(type, place, 0, index));
  }

  AllocaInst *variable(Type *type) {
    BasicBlock &start = GetInsertBlock()->getParent()->getEntryBlock();
    return IRBuilder<>(&start, start.begin()).CreateAlloca(type);
  }

private:
  static unsigned member_count(const Type *type) {
    if (type->isArrayTy()) return type->getArrayNumElements();
    return type->isStructTy() ? type->getStructNumElements() : 0;
  }

  Value *load_members(Type *type, Value *place) {
    if (!type->isAggregateType()) return CreateLoad(type, place);
    Value *whole = PoisonValue::get(type);
    for (const unsigned index : seq(member_count(type))) {
      Value *member = load_members(ExtractValueInst::getIndexedType(type, index),
                                   CreateConstInBoundsGEP2_32(type, place, 0, index));
      whole = CreateInsertValue(whole, member, index);
    }
    return whole;
  }

  Type *bits_of(const Type *type) { return getIntNTy(type->getPrimitiveSizeInBits()); }

  pointers m_how;
};

void receive(word_builder &b, Argument &old, Argument &word) {
  Value *value = b.from_word(&word, old.getType());
  if (Type *copied = old.getParamByValType()) {
    const MaybeAlign alignment = old.getParamAlign();
    AllocaInst *copy = b.variable(copied);
    copy->setAlignment(std::max(copy->getAlign(), alignment.valueOrOne()));
    b.CreateMemCpy(copy, alignment, value, alignment,
                   copy->getDataLayout().getTypeAllocSize(copied));
    value = copy;
  }
  old.replaceAllUsesWith(value);
}

/// A result that fits no word goes where the last parameter points.
void adapt_return(word_builder &b, ReturnInst &old) {
  b.SetInsertPoint(&old);
  Function &subroutine = *old.getFunction();
  if (subroutine.getReturnType()->isVoidTy()) {
    b.store_members(old.getReturnValue(),
                    b.from_word(std::prev(subroutine.arg_end()), b.getPtrTy()));
    b.CreateRetVoid();
  } else {
    b.CreateRet(b.to_word(old.getReturnValue()));
  }
  old.eraseFromParent();
}

void adapt_call(word_builder &b, CallInst &old, Function &subroutine) {
  b.SetInsertPoint(&old);
  SmallVector<Value *> words;
  for (Value *argument : old.args()) words.push_back(b.to_word(argument));
  const bool returns_in_memory = subroutine.arg_size() > old.arg_size();
  if (returns_in_memory) words.push_back(b.to_word(b.variable(old.getType())));
  Value *result = b.CreateCall(&subroutine, words);
  if (!old.getType()->isVoidTy())
    old.replaceAllUsesWith(b.from_word(returns_in_memory ? words.back() : result, old.getType()));
  old.eraseFromParent();
}

} // namespace

bool passes_only_words(const Function &subroutine) {
  return !subroutine.isVarArg() && !subroutine.getAttributes().hasAttrSomewhere(Attribute::ByVal) &&
         all_of(subroutine.getFunctionType()->subtypes(), [](const Type *type) {
           return type->isVoidTy() || type->isPointerTy() || type->isIntegerTy(32) ||
                  type->isIntegerTy(64);
         });
}

Function &pass_only_words(Function &subroutine, pointers how) {
  word_builder b(subroutine.getContext(), how);
  Type *result = subroutine.getReturnType();
  const bool returns_a_word = word_builder::fits_a_word(result);
  SmallVector<Type *> words;
  for (const Argument &each : subroutine.args()) words.push_back(b.word_for(each.getType()));
  if (!result->isVoidTy() && !returns_a_word) words.push_back(b.word_for(result));

  Function &made = *Function::Create(
      FunctionType::get(returns_a_word ? b.word_for(result) : b.getVoidTy(), words, false),
      Function::InternalLinkage, "", subroutine.getParent());
  made.takeName(&subroutine);
  made.setDoesNotThrow();
  made.addFnAttr(Attribute::NoInline);
  made.splice(made.end(), &subroutine);
  made.setSubprogram(subroutine.getSubprogram());

  b.SetInsertPoint(made.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [old, word] : zip(subroutine.args(), made.args())) receive(b, old, word);
  for (BasicBlock &block : made)
    if (auto *end = dyn_cast<ReturnInst>(block.getTerminator()); end && end->getReturnValue())
      adapt_return(b, *end);
  for (User *call : to_vector(subroutine.users())) adapt_call(b, *cast<CallInst>(call), made);
  subroutine.eraseFromParent();
  return made;
}

} // namespace sheaf::kernel
