// Lowers a neutral kernel to the image that <sheaf/abi/spirv.hpp> describes.
#include "compiler/targets/spirv/target.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/common/array_loops.hpp"
#include "compiler/targets/common/bfloat16.hpp"
#include "compiler/targets/common/group_sums.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/odd_accesses.hpp"
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/common/tensor_cores.hpp"
#include "compiler/targets/spirv/back_end.hpp"
#include "compiler/targets/spirv/ocloc.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <sheaf/abi/lowering.hpp>

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// At 8 lanes, a work-item of Intel's GPUs has 512 bytes of registers.
constexpr array_budget for_arrays{
    .bytes = 320, .instructions = 3000, .instructions_if_in_memory = 0};

constexpr step steps[] = {
    {{}, "sheaf-spirv-questions", answer_target_questions},
    {{}, "sheaf-spirv-printing", lower_printing},
    {{}, "sheaf-spirv-math-intrinsics", name_math_by_intrinsics},
    {{}, "sheaf-spirv-emulate-sub-groups", emulate_sub_groups},
    {{}, "sheaf-spirv-emulate-float-atomics", emulate_float_atomics},
    {{}, "sheaf-spirv-collectives", lower_collectives},
    {{}, "sheaf-spirv-array-loops", [](Function &code) { unroll_array_loops(code, for_arrays); }},
    {{}, "sheaf-spirv-loop-exits", split_loop_exits},
    {{}, "sheaf-spirv-math", lower_math},
    {{}, "sheaf-spirv-expand-atomics", expand_atomics},
    {{}, "sheaf-spirv-blocks", expand_block_operations},
    {{}, "sheaf-spirv-composites", split_composites},
    {{}, "sheaf-spirv-constants", lay_out_constants},
    {{}, "sheaf-spirv-intrinsics", expand_intrinsics},
    {{}, "sheaf-spirv-memory", simplify_memory_types},
    {{}, "sheaf-spirv-integers", split_integers},
    {{}, "sheaf-spirv-short-products", hide_short_products},
    {{}, "sheaf-spirv-narrow-indices", narrow_indices},
    {{}, "sheaf-spirv-signed-indices", extend_indices_by_sign},
    {{}, "sheaf-spirv-moved-floats", move_floats_as_integers},
    {{}, "sheaf-spirv-address-spaces", assign_address_spaces},
    {{}, "sheaf-spirv-select-atomics", select_atomics},
    {{}, "sheaf-spirv-barriers", narrow_barriers},
    {{}, "sheaf-spirv-casts", merge_casts},
    {{}, "sheaf-spirv-float-modes", settle_float_modes},
    {{}, "sheaf-spirv-check", check_legality},
    {{}, "sheaf-spirv-id-limits", state_id_limits},
};

constexpr StringLiteral on_neutral_kernel =
    "function(sheaf-spirv-questions,lower-constant-intrinsics,instsimplify,simplifycfg,"
    "sheaf-spirv-printing,sheaf-spirv-math-intrinsics,sroa,instsimplify,adce)";

// Drivers optimise again, so this pipeline only does what they cannot, and makes the module small.
// No loop is rotated: Intel's compilers make worse code of one that already is.
constexpr StringLiteral optimisation =
    "function(sheaf-spirv-collectives,sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-simplify,sheaf-spirv-array-loops,"
    "loop(loop-unroll-full),sheaf-spirv-unroll,sroa,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,adce,"
    "sheaf-spirv-loop-exits),globaldce";

// For code without loops. Drivers step a loop's addresses better by themselves.
constexpr StringLiteral step_addresses = "function(slsr,early-cse,nary-reassociate,early-cse,adce)";

constexpr StringLiteral legalisation =
    "function(sheaf-spirv-math,sheaf-spirv-expand-atomics,sheaf-spirv-blocks,mem2reg,"
    "expand-reductions,lower-switch,sheaf-spirv-composites,sheaf-spirv-constants,"
    "sheaf-spirv-intrinsics,sheaf-spirv-memory,sheaf-spirv-integers,fix-irreducible,instsimplify,"
    "sheaf-spirv-short-products,sheaf-spirv-narrow-indices,sheaf-spirv-signed-indices,adce,"
    "sheaf-spirv-moved-floats,instsimplify,sheaf-spirv-constants,sheaf-spirv-address-spaces,"
    "sheaf-spirv-select-atomics,sheaf-spirv-barriers,sheaf-spirv-casts,sheaf-spirv-float-modes,"
    "sheaf-spirv-check,"
    "sheaf-spirv-id-limits),globaldce";

void register_own_passes(PassBuilder &builder) {
  register_steps(builder, steps);
  // `#pragma unroll` does not survive the back end.
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name != "sheaf-spirv-unroll") return false;
        passes.addPass(LoopUnrollPass(LoopUnrollOptions(2, /*OnlyWhenForced=*/true)));
        return true;
      });
}

void run(Module &module, StringRef pipeline) {
  PassBuilder builder;
  register_own_passes(builder);
  run_pipeline(std::move(builder), module, pipeline);
}

bool has_loops(const Function &code) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  if (!code.isDeclaration()) FindFunctionBackedges(code, back_edges);
  return !back_edges.empty();
}

bool has_supported_size(const Function &neutral) {
  return is_contained({8U, 16U, 32U}, kernel::read_properties(neutral).sub_group_size());
}

struct image {
  abi::spirv_header header{};
  abi::lowering::fields parts = abi::lowering::fields(abi::spirv_first_binary_field);
};

/// Leaves the image's module to be filled in. The host's data layout stays until nothing depends on
/// it.
image make_legal(Module &module, const TargetMachine &target, std::uint32_t model) {
  const std::uint32_t closure_size = kernel::read_properties(kernel::entry_of(module)).closure_size;
  StripDebugInfo(module);
  module.setTargetTriple(target.getTargetTriple());
  module.setSourceFileName("");
  if (model & abi::spirv_emulated_sub_groups) decline_group_sums(kernel::entry_of(module));
  decline_tensor_cores(kernel::entry_of(module));
  expand_bfloat16(kernel::entry_of(module));
  split_odd_accesses(kernel::entry_of(module));
  run(module, on_neutral_kernel);
  if (model & abi::spirv_emulated_sub_groups) emulate_sub_groups(kernel::entry_of(module));
  if (model & abi::spirv_emulated_float_atomics) emulate_float_atomics(kernel::entry_of(module));
  abi::spirv_header header = build_entry(module, model & abi::spirv_general);
  // The back end would have to guess what a parameter points to. The subroutines also come to
  // stand behind the entry, which has to be the one that lays out the constants.
  for (Function *each : kernel::with_subroutines(*module.getFunction(abi::spirv_entry)))
    if (each->hasLocalLinkage()) kernel::pass_only_words(*each, kernel::pointers::as_integers);
  run(module, optimisation);
  if (none_of(module, has_loops)) run(module, step_addresses);
  if (header.sub_group_size && (model & abi::spirv_general))
    keep_variables_private(*module.getFunction(abi::spirv_entry));
  run(module, legalisation);

  SmallVector<abi::spirv_pointer> pointers;
  if (!(model & abi::spirv_general)) pointers = pass_pointers_as_arguments(module, closure_size);
  if (follows_only_arguments(module)) header.flags |= abi::spirv_follows_only_arguments;
  header.omitted_launch_words = omit_launch_words(*module.getFunction(abi::spirv_entry));
  module.setDataLayout(target.createDataLayout());
  image made{header};
  made.parts[abi::spirv_pointers_field].assign(reinterpret_cast<const char *>(pointers.data()),
                                               pointers.size_in_bytes());
  return made;
}

/// `model` may be a whole `abi::kernel_image::target`.
Expected<image> make_image(const Module &kernel, std::uint32_t model) {
  if (!has_supported_size(kernel::entry_of(kernel)))
    return createStringError("sub-groups have 8, 16 or 32 work-items in SPIR-V");
  auto target = make_machine();
  if (!target) return target.takeError();
  workspace own;
  auto copy = own.copy_of(kernel);
  if (!copy) return copy.takeError();
  Module &module = **copy;

  if (Error error = settle_subroutines(kernel::entry_of(module))) return error;
  image made = make_legal(module, **target, model);
  if (!own.errors().empty()) return createStringError(own.errors());
  std::string faults;
  if (raw_string_ostream out(faults); verifyModule(module, &out))
    return createStringError("a bug in Sheaf broke this kernel's SPIR-V: " + faults);
  made.parts[abi::spirv_module_field] = emit(module, **target);
  if (!own.errors().empty()) return createStringError(own.errors());
  return made;
}

/// The images to make ahead of time. Together they serve every launch on every driver.
SmallVector<std::uint32_t> models_of(const Module &kernel) {
  const Function &neutral = kernel::entry_of(kernel);
  if (!has_supported_size(neutral)) return {};
  const std::pair<abi::spirv_model, bool> choices[] = {
      {abi::spirv_general, true},
      {abi::spirv_emulated_sub_groups, has_sub_group_collectives(neutral)},
      {abi::spirv_emulated_float_atomics, adds_floats_atomically(neutral)}};
  SmallVector<std::uint32_t> targets{0};
  for (const auto [bit, matters] : choices)
    for (const std::size_t index : seq(targets.size())) {
      if (matters)
        targets.push_back(targets[index] | bit);
      else
        targets[index] |= bit << abi::spirv_indifference_shift;
    }
  return targets;
}

/// Writes a kernel's SPIR-V module, and its header to the error stream, so that tests can start
/// from neutral IR.
struct print_spirv : PassInfoMixin<print_spirv> {
  std::uint32_t model;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    if (auto made = make_image(module, model)) {
      const abi::spirv_header &header = made->header;
      errs() << "flags " << header.flags << ", sub-group " << header.sub_group_size << ", local "
             << header.own_local_bytes << " + " << header.local_bytes_per_item << " each, "
             << made->parts[abi::spirv_pointers_field].size() / sizeof(abi::spirv_pointer)
             << " pointers\n";
      outs() << made->parts[abi::spirv_module_field];
    } else {
      module.getContext().emitError(toString(made.takeError()));
    }
    return PreservedAnalyses::all();
  }
};

/// Besides the steps, `sheaf-spirv<MODEL>` runs the whole lowering.
void offer_passes(PassBuilder &builder) {
  register_own_passes(builder);
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        std::uint32_t model = 0;
        if (!name.consume_front("sheaf-spirv<") || !name.consume_back(">") ||
            name.getAsInteger(10, model))
          return false;
        passes.addPass(print_spirv{{}, model});
        return true;
      });
}

class spirv_target final : public target {
  abi::image_format format() const override { return abi::image_format::spirv; }
  const char *destination() const override { return "to SPIR-V"; }

  bool apply(const setting &given) override {
    if (given.key == "target" && given.value == "spirv")
      is_wanted = true;
    else if (given.key == "ocloc")
      ocloc = given.value;
    else if (given.key == "intel-gpu")
      gpus.push_back({given.value.str(), {}});
    else if (given.key == "ocloc-argument" && !gpus.empty())
      gpus.back().arguments.emplace_back(given.value);
    else
      return false;
    return true;
  }

  SmallVector<std::uint32_t> models_to_embed(const Module &kernel) const override {
    return is_wanted ? models_of(kernel) : SmallVector<std::uint32_t>();
  }

  Expected<std::string> lower(Module &kernel, std::uint32_t model, outside_needs &) const override {
    Expected<image> made = make_image(kernel, model);
    if (!made) return made.takeError();
    // Few launches need the general model, and Intel's GPUs have sub-groups of their own.
    if (!(model & (abi::spirv_general | abi::spirv_emulated_sub_groups)))
      for (const intel_gpu &gpu : gpus) {
        auto binary = compile_with_ocloc(ocloc, gpu, made->parts[abi::spirv_module_field],
                                         abi::intel_gpu_options(made->header));
        if (!binary) return binary.takeError();
        if (std::optional<std::string> &code = *binary) made->parts.push_back(std::move(*code));
      }
    return std::string(reinterpret_cast<const char *>(&made->header), sizeof made->header) +
           abi::lowering::pack(made->parts);
  }

  void register_passes(PassBuilder &builder) const override { offer_passes(builder); }

  /// `target=spirv`
  bool is_wanted = false;
  /// `ocloc=PROGRAM`
  std::string ocloc;
  /// `intel-gpu=NAME`, each followed by its `ocloc-argument=WORD`s.
  std::vector<intel_gpu> gpus;
};

} // namespace

std::unique_ptr<target> make_target() { return std::make_unique<spirv_target>(); }

} // namespace sheaf::targets::spirv
