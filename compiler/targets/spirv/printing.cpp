// Printing: `printf` and `assert`, through OpenCL's `printf`.
//
// OpenCL's `printf` wants a literal format, knows only C's shorter lengths, has no `*`, and prints
// no strings but literals. So the format is rewritten with the literals in it. A choice among a few
// literals becomes a call for each, and any other string is printed one character at a time.
//
// Before:
//   printf("%-4s %zu %f\n", "id", %i, fpext %x)
// After:
//   printf("id   %lu %f\n", %i, %x)
//
// SPIR-V cannot stop a launch. A work-item whose assertion fails sets the launch's flag and
// returns. A call that the driver refuses sets a second flag, so that the loss is reported.
#include "compiler/kernel/needs.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <sheaf/abi/spirv.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// The most calls that one `printf` may become because of its string arguments.
constexpr std::size_t most_copies = 8;

/// The literals that `pointer` chooses from, or none if it can be anything else.
SmallVector<Value *> literals_of(Value *pointer) {
  SmallVector<Value *> literals;
  SmallSetVector<Value *, 8> seen;
  seen.insert(pointer);
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (auto *phi = dyn_cast<PHINode>(seen[next]))
      seen.insert_range(phi->operand_values());
    else if (auto *select = dyn_cast<SelectInst>(seen[next]))
      seen.insert_range(drop_begin(select->operand_values()));
    else if (StringRef text; isa<Constant>(seen[next]) && getConstantStringInfo(seen[next], text))
      literals.push_back(seen[next]);
    else
      return {};
  }
  return literals;
}

/// Translates one call whose format is known.
class printer {
public:
  printer(flow_builder &build, ArrayRef<Value *> arguments, bool has_fp64, AllocaInst *status)
      : m_build(build), m_arguments(arguments), m_has_fp64(has_fp64), m_status(status) {}

  void print(StringRef format) {
    for (StringRef rest = format; !rest.empty();) {
      m_text += take(rest, rest.take_until([](char c) { return c == '%'; }));
      if (rest.consume_front("%%"))
        m_text += "%%";
      else if (rest.consume_front("%") && !convert(rest))
        return m_build.getContext().emitError(
            "SPIR-V's printf cannot print the format \"" + format.trim() +
            "\" with these arguments: it has no %n and no wide characters, and a number's width "
            "and precision must be constants");
    }
    flush();
  }

private:
  static StringRef take(StringRef &rest, StringRef start) {
    rest = rest.drop_front(start.size());
    return start;
  }
  static StringRef take_any(StringRef &rest, StringRef letters) {
    return take(rest, rest.take_while([&](char c) { return letters.contains(c); }));
  }

  Value *next_argument() { return m_arguments.empty() ? nullptr : m_arguments.consume_front(); }

  Value *take_number(StringRef &rest) {
    if (rest.consume_front("*")) {
      Value *given = next_argument();
      return given && given->getType()->isIntegerTy(32) ? given : nullptr;
    }
    unsigned number = 0;
    take_any(rest, "0123456789").getAsInteger(10, number);
    return m_build.getInt32(number);
  }

  bool convert(StringRef &rest) {
    const StringRef flags = take_any(rest, "-+ #0");
    Value *width = take_number(rest);
    Value *precision = rest.consume_front(".") ? take_number(rest) : m_build.getInt32(~0U);
    const StringRef length = take_any(rest, "hlzjt"), letter = take(rest, rest.take_front());
    Value *value = next_argument();
    if (!width || !precision || !value || letter.empty()) return false;
    if (letter == "s") {
      if (!length.empty() || !value->getType()->isPointerTy()) return false;
      string(value, flags.contains('-'), width, precision);
      return true;
    }

    const auto *columns = dyn_cast<ConstantInt>(width), *digits = dyn_cast<ConstantInt>(precision);
    if (!columns || !digits) return false;
    m_text += "%" + flags.str() + (letter == "p" ? "#" : "");
    if (!columns->isZero()) m_text += std::to_string(columns->getSExtValue());
    if (!digits->isNegative()) m_text += "." + std::to_string(digits->getSExtValue());
    return number(value, length, letter.front());
  }

  bool number(Value *value, StringRef length, char letter) {
    if (value->getType()->isPointerTy())
      value = m_build.CreatePtrToInt(value, m_build.getInt64Ty());
    if (StringRef("aAeEfFgG").contains(letter) && value->getType()->isFloatingPointTy()) {
      value = m_has_fp64 ? value : unpromoted(value);
    } else if (StringRef("diuoxXpc").contains(letter) && value->getType()->isIntegerTy()) {
      if (letter == 'c' && !length.empty()) return false;
      // A long has 32 bits on Windows.
      const bool is_word =
          length.empty() ? letter != 'p' : length == "l" && value->getType()->isIntegerTy(32);
      const unsigned bits = length == "hh" ? 8 : length == "h" ? 16 : is_word ? 32 : 64;
      const bool is_signed = letter == 'd' || letter == 'i';
      value = m_build.CreateIntCast(value, m_build.getIntNTy(bits), is_signed);
      if (bits == 64)
        m_text += 'l';
      else
        value = m_build.CreateIntCast(value, m_build.getInt32Ty(), is_signed);
    } else {
      return false;
    }
    m_text += letter == 'p' ? 'x' : letter;
    m_values.push_back(value);
    return true;
  }

  /// Undoes C's promotion, for the sake of devices without `double`.
  Value *unpromoted(Value *real) {
    if (auto *promotion = dyn_cast<FPExtInst>(real))
      return m_build.CreateFPCast(promotion->getOperand(0), m_build.getFloatTy());
    const auto *constant = dyn_cast<ConstantFP>(real);
    if (constant && ConstantFP::isValueValidForType(m_build.getFloatTy(), constant->getValue()))
      return m_build.CreateFPCast(real, m_build.getFloatTy());
    return real;
  }

  void string(Value *start, bool to_the_left, Value *width, Value *precision) {
    const auto *columns = dyn_cast<ConstantInt>(width), *most = dyn_cast<ConstantInt>(precision);
    StringRef text;
    if (!columns || !most || !isa<Constant>(start) || !getConstantStringInfo(start, text))
      return variable_string(start, to_the_left, width, precision);
    text = text.take_front(most->getZExtValue());
    const std::size_t room = std::abs(columns->getSExtValue());
    const std::string padding(room - std::min(room, text.size()), ' ');
    to_the_left |= columns->isNegative();
    if (!to_the_left) m_text += padding;
    for (const char letter : text) m_text.append(letter == '%' ? 2 : 1, letter);
    if (to_the_left) m_text += padding;
  }

  void variable_string(Value *start, bool to_the_left, Value *width, Value *precision) {
    flush();
    flow_builder &b = m_build;
    const auto letter_at = [&](Value *index) {
      return b.CreateZExt(b.CreateLoad(b.getInt8Ty(), b.CreatePtrAdd(start, index)),
                          b.getInt32Ty());
    };
    AllocaInst *counted = b.variable(b.getInt64Ty());
    b.CreateStore(b.getInt64(0), counted);
    b.do_while([&] {
      Value *index = b.read(counted);
      b.only_if(b.CreateICmpULT(index, b.CreateZExt(precision, b.getInt64Ty())), [&] {
        Value *more = b.CreateZExt(b.CreateIsNotNull(letter_at(index)), b.getInt64Ty());
        b.CreateStore(b.CreateAdd(index, more), counted);
      });
      return b.CreateICmpNE(b.read(counted), index);
    });

    const auto put = [&](Value *wanted, Value *count, function_ref<Value *(Value *)> letter) {
      b.only_if(b.CreateAnd(wanted, b.CreateICmpSGT(count, b.getInt64(0))), [&] {
        b.repeat(b.getInt64(0), count, b.getInt64(1),
                 [&](Value *index) { emit("%c", letter(index)); });
      });
    };
    const auto space = [&](Value *) { return b.getInt32(' '); };
    Value *length = b.read(counted), *left = b.CreateOr(b.CreateIsNeg(width), to_the_left);
    Value *room =
        b.CreateBinaryIntrinsic(Intrinsic::abs, b.CreateSExt(width, b.getInt64Ty()), b.getFalse());
    Value *padding = b.CreateSub(room, length);
    put(b.CreateNot(left), padding, space);
    put(b.getTrue(), length, letter_at);
    put(left, padding, space);
  }

  void flush() {
    if (!m_text.empty()) emit(m_text, m_values);
    m_text.clear();
    m_values.clear();
  }

  void emit(StringRef format, ArrayRef<Value *> values) {
    SmallVector<Value *> arguments{m_build.CreateGlobalString(format, "format", constant_space)};
    append_range(arguments, values);
    FunctionCallee printf = m_build.GetInsertBlock()->getModule()->getOrInsertFunction(
        "_Z18__spirv_ocl_printfPU3AS2Kcz",
        FunctionType::get(m_build.getInt32Ty(), arguments[0]->getType(), true));
    Value *failure = m_build.CreateCall(printf, arguments);
    m_build.CreateStore(m_build.CreateOr(failure, m_build.read(m_status)), m_status);
  }

  flow_builder &m_build;
  ArrayRef<Value *> m_arguments;
  bool m_has_fp64;
  AllocaInst *m_status;
  std::string m_text;
  SmallVector<Value *> m_values;
};

/// The first of `arguments` is the format.
void print_each_choice(flow_builder &build, SmallVector<Value *> arguments, bool has_fp64,
                       AllocaInst *status, std::size_t copies = 1) {
  for (Value *&argument : arguments) {
    if (isa<Constant>(argument) || !argument->getType()->isPointerTy()) continue;
    const SmallVector<Value *> choices = literals_of(argument);
    const bool is_format = &argument == arguments.begin();
    if (choices.empty() || (!is_format && copies * choices.size() > most_copies)) continue;
    Value *chosen = argument;
    for (Value *choice : choices) {
      argument = choice;
      build.only_if(build.CreateICmpEQ(chosen, choice), [&] {
        print_each_choice(build, arguments, has_fp64, status, copies * choices.size());
      });
    }
    return;
  }
  if (StringRef format; getConstantStringInfo(arguments[0], format))
    printer(build, ArrayRef(arguments).drop_front(), has_fp64, status).print(format);
  else
    build.getContext().emitError("SPIR-V's printf needs a string literal as its format");
}

Value *print(flow_builder &build, ArrayRef<Value *> arguments, bool has_fp64) {
  AllocaInst *status = build.variable(build.getInt32Ty());
  build.CreateStore(build.getInt32(0), status);
  print_each_choice(build, to_vector(arguments), has_fp64, status);
  Value *result = build.read(status);
  build.only_if(build.CreateIsNeg(result), [&] {
    Value *flag = build.CreateConstGEP1_64(build.getInt8Ty(), ask_entry(build, failure_flag),
                                           offsetof(abi::spirv_failures, printing));
    build.CreateStore(build.getInt32(1), flag, true);
  });
  return result;
}

/// `format` prints the arguments of `call` that `order` lists.
void fail(CallInst &call, StringRef format, ArrayRef<unsigned> order) {
  ReplaceInstWithInst(call.getParent()->getTerminator(), ReturnInst::Create(call.getContext()));
  replace_with_flow(call, [&](flow_builder &build) {
    Value *flag = ask_entry(build, failure_flag);
    build.only_if(build.CreateIsNull(build.CreateLoad(build.getInt32Ty(), flag, true)), [&] {
      build.CreateStore(build.getInt32(1), flag, true);
      SmallVector<Value *> arguments{build.CreateGlobalString(format)};
      for (const unsigned index : order) arguments.push_back(call.getArgOperand(index));
      print(build, arguments, false);
    });
    return nullptr;
  });
}

} // namespace

void lower_printing(Function &kernel) {
  // This also cuts each block short after a failed assertion.
  removeUnreachableBlocks(kernel);
  const bool has_fp64 = kernel::features_used(kernel) & abi::feature_fp64;
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const StringRef callee = call->getCalledOperand()->getName();
    if (callee == "printf")
      replace_with_flow(*call, [&](flow_builder &build) {
        return print(build, SmallVector<Value *>(call->args()), has_fp64);
      });
    else if (callee == "__assert_fail")
      fail(*call, "%s:%u: %s: Assertion `%s' failed.\n", {1, 2, 3, 0});
    else if (is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, call->getIntrinsicID()))
      fail(*call, "A kernel reached a trap.\n", {});
  }
}

} // namespace sheaf::targets::spirv
