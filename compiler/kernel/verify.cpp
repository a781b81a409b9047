#include "compiler/kernel/verify.hpp"

#include "compiler/kernel/batched.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/nvidia.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

constexpr StringLiteral math_names[] = {
    "acos",     "acosh",     "asin",      "asinh",     "atan",   "atan2",  "atanh",  "cbrt",
    "ceil",     "copysign",  "cos",       "cosh",      "erf",    "erfc",   "exp",    "exp10",
    "exp2",     "expm1",     "fabs",      "fdim",      "floor",  "fma",    "fmax",   "fmin",
    "fmod",     "frexp",     "hypot",     "ilogb",     "ldexp",  "lgamma", "llrint", "llround",
    "log",      "log10",     "log1p",     "log2",      "logb",   "lrint",  "lround", "modf",
    "pow",      "nearbyint", "nextafter", "remainder", "remquo", "rint",   "round",  "roundeven",
    "scalbn",   "sin",       "sincos",    "sinh",      "sqrt",   "tan",    "tanh",   "tgamma",
    "trunc",    "j0",        "j1",        "jn",        "y0",     "y1",     "yn",     "lgamma_r",
    "lgammaf_r"};

constexpr StringLiteral scope_names[] = {"", "singlethread", "subgroup", "workgroup", "device"};

bool is_wide_float(const Type *type) {
  return type->isX86_FP80Ty() || type->isFP128Ty() || any_of(type->subtypes(), is_wide_float);
}

bool accesses_image(builtin which) {
  return is_contained({builtin::texture_read, builtin::surface_read, builtin::surface_write},
                      which);
}

bool is_for_any_kernel(builtin which) {
  if (which == builtin::has_textures || accesses_image(which)) return true;
  return is_contained({builtin::items_run_in_order, builtin::global_id, builtin::global_size,
                       builtin::global_offset, builtin::launch_scratch, builtin::rsqrt_f32,
                       builtin::rsqrt_f64, builtin::round_to_bf16, builtin::fma_bf16},
                      which);
}

/// The bound of a builtin's constant arguments, or zero if its arguments may vary.
std::uint64_t constant_limit(builtin which) {
  if (takes_axis(which)) return 3;
  switch (which) {
  case builtin::group_barrier:
  case builtin::sub_group_barrier: return 5;
  case builtin::group_memory: return std::uint64_t{1} << 32;
  default: return 0;
  }
}

/// True of any call that has nothing to do with tensor cores.
bool describes_tiles(const CallBase &call, builtin which) {
  const auto is_within = [&](unsigned index, std::uint64_t least, std::uint64_t most) {
    const auto *number = dyn_cast<ConstantInt>(call.getArgOperand(index));
    return number && number->getZExtValue() >= least && number->getZExtValue() <= most;
  };
  constexpr auto last_kind = static_cast<std::uint64_t>(abi::tile_kind::u8_u8);
  switch (which) {
  case builtin::has_tensor_cores: return is_within(0, 0, last_kind);
  case builtin::multiply_tiles: return is_within(3, 0, last_kind) && is_within(4, 1, 2);
  case builtin::is_aligned: return is_within(2, 1, abi::local_memory_alignment);
  case builtin::load_blocks:
    return (is_within(2, 1, 2) || is_within(2, 4, 4)) && is_within(3, 0, 1);
  default: return true;
  }
}

class verifier {
public:
  explicit verifier(const Module &kernel)
      : kernel(kernel), is_for_nvidia(architecture_of(kernel) != 0) {}

  std::vector<violation> run() && {
    const Function *entry = kernel.getFunction(entry_name);
    if (!entry || entry->isDeclaration() || entry->arg_size() != 1 ||
        !entry->getArg(0)->getType()->isPointerTy() || !entry->getReturnType()->isVoidTy()) {
      report(fault::malformed, "the module must define void @sheaf.kernel(ptr)");
      return std::move(found);
    }
    check_module(*entry);
    for (const Function &function : kernel)
      for (const Instruction &instruction : instructions(function)) check(instruction);
    return std::move(found);
  }

private:
  void report(fault kind, StringRef rule, const Value *subject = nullptr) {
    found.push_back({kind, current, subject, rule});
  }

  void require(bool holds, StringRef rule, const Value *subject = nullptr) {
    if (!holds) report(fault::malformed, rule, subject);
  }

  void check_module(const Function &entry) {
    const auto *version = mdconst::dyn_extract_or_null<ConstantInt>( //
        kernel.getModuleFlag(version_flag));
    require(version && !version->isZero() && version->getValue().ule(format_version),
            "the format version must be 1 or 2");
    check_subroutines(entry);

    const properties facts = read_properties(entry);
    is_nd_range = facts.kind == abi::kernel_kind::nd_range;
    require(entry.hasFnAttribute("sheaf-kind") && entry.hasFnAttribute("sheaf-closure") &&
                facts.dimensions >= 1 && facts.dimensions <= 3 &&
                isPowerOf2_32(facts.closure_alignment),
            "the entry must carry valid properties");
    require(!entry.hasFnAttribute("target-cpu") && !entry.hasFnAttribute("target-features") &&
                !entry.hasOptNone(),
            "the entry must have no host attributes");
    require(only_reads_closure(entry), "the closure must only be read, and must not escape");
  }

  void check_subroutines(const Function &entry) {
    SmallPtrSet<const Function *, 8> earlier;
    const auto is_earlier = [&](const Function &callee) { return earlier.contains(&callee); };
    for (const Function *each : with_subroutines(entry)) {
      require(each == &entry || (each->hasLocalLinkage() && passes_only_words(*each) &&
                                 suits_a_subroutine(*each, is_earlier)),
              "a subroutine must pass only words, and know nothing of work-items", each);
      earlier.insert(each);
    }
    for (const Function &function : kernel)
      require(function.isDeclaration() || is_earlier(function),
              "only the entry and its subroutines may be defined", &function);
    require(entry.use_empty(), "the entry must not be called");
  }

  void check(const Instruction &instruction) {
    current = &instruction;
    require(!instruction.isEHPad() && !isa<InvokeInst, ResumeInst>(instruction),
            "there must be no exception handling");
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      if (!variable->isStaticAlloca())
        report(fault::dynamic_alloca, "an alloca must have a fixed size, in the entry block");
    }
    if (instruction.isAtomic()) {
      const auto scope =
          kernel.getContext().getSyncScopeName(getAtomicSyncScopeID(&instruction).value_or(0));
      require(scope && is_contained(scope_names, *scope), "an atomic must have a known scope");
    }

    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call) check_call(*call);
    bool has_wide_float = is_wide_float(instruction.getType());
    for (const Use &operand : call ? call->args() : instruction.operands()) {
      const Type *type = operand->getType();
      has_wide_float |= is_wide_float(type);
      require(is_for_nvidia || !type->isPointerTy() || type->getPointerAddressSpace() == 0,
              "pointers must be in address space 0");
      if (const auto *constant = dyn_cast<Constant>(operand)) check_constant(*constant);
    }
    if (has_wide_float) report(fault::wide_float, "there must be no x86_fp80 or fp128");
  }

  void check_constant(const Constant &constant) {
    if (isa<ConstantData>(constant) || !seen.insert(&constant).second) return;
    if (const auto *global = dyn_cast<GlobalVariable>(&constant)) {
      if (!global->isConstant() || !global->hasInitializer() || !global->hasPrivateLinkage())
        return report(fault::variable_global, "a global must be a private constant", global);
    } else if (isa<GlobalValue, BlockAddress>(constant)) {
      return report(fault::function_address, "functions may only be called", &constant);
    }
    for (const Value *part : constant.operands()) check_constant(*cast<Constant>(part));
  }

  void check_call(const CallBase &call) {
    const StringRef name = call.getCalledOperand()->getName();
    if (is_for_nvidia && (call.isInlineAsm() || name.starts_with("llvm.nvvm.") ||
                          name.starts_with(abi::libdevice_prefix)))
      return;
    if (call.isInlineAsm()) return report(fault::inline_assembly, "there must be no assembly");
    const Function *callee = call.getCalledFunction();
    if (!callee) return report(fault::indirect_call, "calls must be direct");
    if (const auto which = builtin_declared_by(*callee)) return check_builtin(call, *which);

    if (callee->isTargetIntrinsic())
      report(fault::target_intrinsic, "intrinsics must be target-independent", callee);
    else if (is_math_function(*callee))
      require(callee->onlyAccessesArgMemory(), "math functions must not set errno", callee);
    else if (callee->isDeclaration() && !callee->isIntrinsic() && callee->getName() != "printf" &&
             callee->getName() != "__assert_fail" && callee->getName() != index_claim_name)
      report(fault::forbidden_call, "the function is not one that kernels may call", callee);
  }

  void check_builtin(const CallBase &call, builtin which) {
    const Value *callee = call.getCalledOperand();
    if (!is_nd_range && !is_for_any_kernel(which))
      report(fault::needs_nd_range, "only nd_range kernels have groups", callee);

    if (accesses_image(which))
      require(all_of(drop_begin(call.args(), 3), IsaPred<ConstantInt>),
              "an image's geometry and format must be constants", callee);
    require(describes_tiles(call, which), "a tile's kind and size must be valid constants", callee);

    const std::uint64_t limit = constant_limit(which);
    if (limit == 0) return;
    const auto is_valid = [&](const Value *argument) {
      return isa<ConstantInt>(argument) && cast<ConstantInt>(argument)->getValue().ult(limit);
    };
    if (!all_of(call.args(), is_valid) ||
        (which == builtin::group_memory &&
         !isPowerOf2_64(constant_argument(cast<CallInst>(call), 1))))
      report(fault::variable_argument, "axes, sizes and scopes must be valid constants", callee);
    else if (which == builtin::group_memory)
      require(sites.insert(constant_argument(cast<CallInst>(call), 2)).second,
              "each group_memory call must have a site of its own");
  }

  const Module &kernel;
  const bool is_for_nvidia;
  const Instruction *current = nullptr;
  bool is_nd_range = false;
  SmallPtrSet<const Constant *, 16> seen;
  SmallSet<std::uint64_t, 4> sites;
  std::vector<violation> found;
};

} // namespace

std::string violation::describe() const {
  std::string text;
  raw_string_ostream out(text);
  out << rule;
  if (where)
    out << ':' << *where;
  else if (subject)
    out << ": @" << subject->getName();
  return text;
}

std::vector<violation> verify(const Module &kernel) { return verifier(kernel).run(); }

bool is_math_function(const Function &function) {
  StringRef name = function.getName();
  const auto is_real = [](const Type *type) { return type->isFloatTy() || type->isDoubleTy(); };
  return any_of(function.getFunctionType()->params(), is_real) &&
         (is_contained(math_names, name) ||
          (name.consume_back("f") && is_contained(math_names, name)));
}

bool only_reads_closure(const Function &entry) {
  SmallSetVector<const Value *, 16> addresses;
  addresses.insert(entry.getArg(0));
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (const Use &use : addresses[next]->uses()) {
      const User *user = use.getUser();
      const auto *copy = dyn_cast<MemTransferInst>(user);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        addresses.insert(user);
      else if (const auto *load = dyn_cast<LoadInst>(user); load && !load->isAtomic())
        continue;
      else if (!isa<ICmpInst>(user) && !(copy && &use == &copy->getRawSourceUse()))
        return false;
    }
  return true;
}

} // namespace sheaf::kernel
