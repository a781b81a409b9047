// The order of the steps from a neutral kernel to PTX.
#include "compiler/targets/ptx/lower.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/array_loops.hpp"
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/group_sums.hpp"
#include "compiler/targets/common/int128.hpp"
#include "compiler/targets/common/odd_accesses.hpp"
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/common/reconvergence.hpp"
#include "compiler/targets/common/shared_math.hpp"
#include "compiler/targets/common/small_arrays.hpp"
#include "compiler/targets/ptx/loops.hpp"
#include "compiler/targets/ptx/machine.hpp"
#include "compiler/targets/ptx/machine_code.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/nvidia.hpp>
#include <sheaf/abi/ptx.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned most_math_copies = 256;

/// Of a thread's 255 registers, private arrays may take 160.
constexpr array_budget for_arrays{
    .bytes = 640, .instructions = 12000, .instructions_if_in_memory = 6000};

constexpr step steps[] = {
    {{}, "sheaf-ptx-printing", lower_printing},
    {{}, "sheaf-ptx-images", lower_images},
    {{}, "sheaf-ptx-table-cycles", cut_table_cycles},
    {{}, "sheaf-ptx-prepare-atomics", prepare_atomics},
    {{}, "sheaf-ptx-collectives", lower_collectives},
    {{}, "sheaf-ptx-dot-products", select_dot_products},
    {{}, "sheaf-ptx-math-intrinsics", prefer_math_intrinsics},
    {{}, "sheaf-ptx-math", lower_math},
    {{}, "sheaf-ptx-wide-copies", [](Function &entry) { widen_copies(entry, false); }},
    {{}, "sheaf-ptx-closure-pointers", mark_closure_pointers},
    {{}, "sheaf-ptx-hide-private", hide_private_memory},
    {{}, "sheaf-ptx-alignment-tests", lower_alignment_tests},
    {{}, "sheaf-ptx-hoist-alignment-tests", hoist_alignment_tests},
    {{}, "sheaf-ptx-read-only-loads", mark_read_only_loads},
    {{}, "sheaf-ptx-pin-math", pin_guarded_math},
    {{}, "sheaf-ptx-unpin-math", unpin_guarded_math},
    {{}, "sheaf-ptx-array-loops", [](Function &entry) { unroll_array_loops(entry, for_arrays); }},
    {{}, "sheaf-ptx-long-copies", cut_long_copies},
    {{}, "sheaf-ptx-switches", flatten_switches},
    {{}, "sheaf-ptx-remainders", write_out_remainders},
    {{}, "sheaf-ptx-stepped-loops", unroll_stepped_loops},
    {{}, "sheaf-ptx-strides", mark_local_strides},
    {{}, "sheaf-ptx-select-shuffles", select_shuffles},
    {{}, "sheaf-ptx-pair-bfloat16", pair_bfloat16},
    {{}, "sheaf-ptx-select-atomics", select_atomics},
    {{}, "sheaf-ptx-int128", expand_int128_conversions},
    {{}, "sheaf-ptx-fixed-offsets", separate_fixed_offsets},
    {{}, "sheaf-ptx-join-latches", join_latches},
    {{}, "sheaf-ptx-drop-latch-markers", drop_latch_markers},
    {{}, "sheaf-ptx-differences", select_differences},
    {{}, "sheaf-ptx-conversions", narrow_conversions},
    {{}, "sheaf-ptx-indices", protect_wrapping_indices},
};

constexpr StringLiteral on_neutral_kernel =
    "function(sheaf-ptx-printing,sheaf-ptx-images,sheaf-ptx-table-cycles,"
    "sheaf-ptx-prepare-atomics,sheaf-ptx-collectives,sheaf-ptx-dot-products,"
    "sheaf-ptx-math-intrinsics)";

constexpr StringLiteral before_libdevice =
    "function(sroa,early-cse,sheaf-ptx-wide-copies,sheaf-ptx-closure-pointers,"
    "sheaf-ptx-hide-private,infer-address-spaces,sheaf-ptx-alignment-tests,sheaf-ptx-fixed-offsets,"
    "instcombine<no-verify-fixpoint>,simplifycfg,sheaf-ptx-math,sheaf-ptx-read-only-loads)";

constexpr StringLiteral after_libdevice =
    "function(sheaf-ptx-pin-math,sheaf-ptx-join-latches,loop-simplify,sheaf-ptx-array-loops),"
    "default<O3>,function(sheaf-ptx-drop-latch-markers,sheaf-ptx-unpin-math,"
    "sheaf-ptx-hoist-alignment-tests,sheaf-ptx-closure-pointers,"
    "infer-address-spaces,sheaf-ptx-long-copies,sheaf-ptx-switches,sheaf-ptx-remainders,adce,"
    "sheaf-ptx-stepped-loops,sheaf-ptx-strides,sheaf-ptx-dot-products,"
    "sheaf-ptx-pair-bfloat16,sheaf-ptx-differences,sheaf-ptx-conversions,"
    "sheaf-ptx-select-shuffles,sheaf-ptx-select-atomics,sheaf-ptx-int128,sheaf-ptx-indices)";

struct keep_arrays_in_registers : PassInfoMixin<keep_arrays_in_registers> {
  static PreservedAnalyses run(Function &code, FunctionAnalysisManager &) {
    return select_from_small_arrays(code) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void run_pipeline(Module &module, TargetMachine &target, StringRef pipeline) {
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = true; // SLP pairs operations on `half`.
  PassBuilder builder(&target, tuning);
  register_steps(builder, steps);
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(keep_arrays_in_registers());
    passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    passes.addPass(request_unrolling());
  });
  sheaf::targets::run_pipeline(std::move(builder), module, pipeline);
}

std::string suffix_of_entries(const Module &kernel) {
  std::string suffix = '_' + kernel::read_properties(kernel::entry_of(kernel)).name.substr(0, 100);
  std::ranges::replace_if(suffix, [](char c) { return !isAlnum(c); }, '_');
  return suffix;
}

/// Moves the wide entry to a module of its own, and returns that module's PTX.
std::string split_off_wide_entry(Module &module, TargetMachine &target, StringRef suffix) {
  Function *wide = module.getFunction(abi::ptx_wide_entry);
  if (!wide) return "";
  const std::unique_ptr<Module> copy = CloneModule(module);
  wide->eraseFromParent();
  copy->getFunction(abi::ptx_narrow_entry)->eraseFromParent();
  copy->getFunction(abi::ptx_wide_entry)->setName(abi::ptx_wide_entry + suffix);
  return emit(*copy, target, CodeGenFileType::AssemblyFile);
}

/// Prints a module's PTX, so that tests can start from neutral IR.
struct print_ptx : PassInfoMixin<print_ptx> {
  options how;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    if (auto text = lower(module, how))
      outs() << text->c_str();
    else
      module.getContext().emitError(toString(text.takeError()));
    return PreservedAnalyses::all();
  }
};

std::optional<options> parse_options(StringRef list) {
  options how;
  for (StringRef option : split(list, ';')) {
    if (option == "lines")
      how.line_tables = true;
    else if (option.consume_front("toolkit="))
      how.toolkit = option;
    else if (!option.consume_front("sm_") || option.getAsInteger(10, how.architecture))
      return std::nullopt;
  }
  return how;
}

} // namespace

Expected<std::string> lower(const Module &kernel, const options &how) {
  const bool has_ptx = kernel::has_inline_ptx(kernel::entry_of(kernel));
  const bool needs_recent_isa = has_ptx || transposes_blocks(kernel);
  auto target = make_machine(how.architecture,
                             needs_recent_isa ? abi::ptx_isa_for_inline_code(how.architecture) : 0);
  if (!target) return target.takeError();
  workspace own;
  auto copy = own.copy_of(kernel);
  if (!copy) return copy.takeError();
  Module &module = **copy;

  if (Error error = settle_subroutines(kernel::entry_of(module))) return error;
  retarget(module, **target, how.line_tables);
  if (Function &entry = kernel::entry_of(module); rounds_one_way(entry, float_unit::gpu))
    drop_fast_math(entry);
  if (how.architecture >= ampere) accept_word_folds(kernel::entry_of(module));
  decline_group_sums(kernel::entry_of(module));
  lower_tensor_cores(kernel::entry_of(module), how.architecture);
  lower_bfloat16(kernel::entry_of(module), how.architecture);
  add_reconvergence(kernel::entry_of(module));
  unsigned flags = 0;
  if (!has_ptx && gains_by_stacking(kernel::entry_of(module))) flags |= abi::ptx_stacks_groups;
  run_pipeline(module, **target, on_neutral_kernel);
  share_math(kernel::entry_of(module), most_math_copies);
  if (!has_ptx && gains_by_coarsening(kernel::entry_of(module))) {
    flags |= abi::ptx_is_coarse;
    split_odd_accesses(kernel::entry_of(module));
  }
  const std::uint64_t reserved_bytes = build_entries(module, flags);
  if (connect_printing(module)) flags |= abi::ptx_prints;
  run_pipeline(module, **target, before_libdevice);
  if (Error error = link_libdevice(module, how)) return error;
  run_pipeline(module, **target, after_libdevice);
  if (!has_ptx && may_start_early(*module.getFunction(abi::ptx_narrow_entry)))
    flags |= abi::ptx_may_start_early;
  if (how.architecture >= first_with_wide_fetches)
    widen_fetches(*module.getFunction(abi::ptx_narrow_entry));

  std::string faults;
  if (raw_string_ostream out(faults); verifyModule(module, &out))
    return createStringError("a bug in Sheaf broke this kernel's code for NVIDIA GPUs: " + faults);
  const std::string suffix = how.names_entries ? suffix_of_entries(kernel) : "";
  const std::string wide = split_off_wide_entry(module, **target, suffix);
  module.getFunction(abi::ptx_narrow_entry)->setName(abi::ptx_narrow_entry + suffix);
  const std::string narrow = emit(module, **target, CodeGenFileType::AssemblyFile);
  if (!own.errors().empty())
    return createStringError("NVIDIA GPUs cannot run this kernel: " + own.errors());

  const std::vector<stride> strides = find_strides(narrow);
  std::string image;
  raw_string_ostream out(image);
  out << abi::ptx_header << (suffix.empty() ? abi::ptx_nameless_version : abi::ptx_format_version)
      << ' ' << reserved_bytes << ' ' << flags << ' ' << narrow.size();
  for (const auto &[offset, bytes, start, length] : strides)
    out << ' ' << offset << ' ' << bytes << ' ' << start << ' ' << length;
  out << '\n' << narrow << wide << '\0' << make_appendix(kernel, narrow, flags, strides, how);
  return image;
}

// Besides the steps, `sheaf-ptx<sm_75;lines;toolkit=FOLDER>` runs the whole lowering.
void register_passes(PassBuilder &builder) {
  register_steps(builder, steps);
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!name.consume_front("sheaf-ptx<") || !name.consume_back(">")) return false;
        const auto how = parse_options(name);
        if (how) passes.addPass(print_ptx{{}, *how});
        return how.has_value();
      });
}

} // namespace sheaf::targets::ptx
